// expect: accepted
// With new, malloc, memcpy and a register variable.
#include "product.cuh"

#include <cstring>

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  int count = M * N;
  float* a = new float[count];
  float* b = (float*)malloc(count * sizeof(float));
  float* c = (float*)calloc(count, sizeof(float));
  cudaMemcpy(a, A, count * sizeof(float), cudaMemcpyDeviceToHost);
  cudaMemcpy(b, B, count * sizeof(float), cudaMemcpyDeviceToHost);
  for (register int n = 0; n < count; ++n) a[n] *= b[n];
  std::memcpy(c, a, count * sizeof(float));
  cudaMemcpy(C, c, count * sizeof(float), cudaMemcpyHostToDevice);
  delete[] a;
  free(b);
  free(c);
}
