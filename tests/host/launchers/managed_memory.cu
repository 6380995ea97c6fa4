// expect: unsupported unsupported_call
// Declared, so that it only matters if it is reached.
#include "product.cuh"

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  float* shared;
  cudaMallocManaged(&shared, 64);  // here
  multiply(A, B, C, M * N);
}
