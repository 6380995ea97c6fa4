// expect: accepted
// As solutions for older judges do, with C++ linkage and a header that the site supplied.
#include "product.cuh"

#include "solve.h"

void solve(const float* A, const float* B, float* C, int M, int N) {
  size_t bytes = M * N * sizeof(float);
  float *a, *b, *c;
  cudaMalloc(&a, bytes);
  cudaMalloc((void**)&b, bytes);
  cudaMalloc(&c, bytes);
  cudaMemcpy(a, A, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(b, B, bytes, cudaMemcpyHostToDevice);
  multiply(a, b, c, M * N);
  cudaMemcpy(C, c, bytes, cudaMemcpyDeviceToHost);
  for (float* buffer : {a, b, c}) cudaFree(buffer);
}
