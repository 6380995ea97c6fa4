// expect: accepted leak
// Only a warning.
#include "product.cuh"

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  float* scratch;
  cudaMalloc(&scratch, 64);  // here
  multiply(A, B, C, M * N);
}
