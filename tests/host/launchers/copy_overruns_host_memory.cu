// expect: memory_error out_of_bounds
// The host array is too short.
#include "product.cuh"

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  float* values = new float[1];
  cudaMemcpy(values, A, M * N * sizeof(float), cudaMemcpyDeviceToHost);  // here
  multiply(A, B, C, M * N);
}
