// expect: unsupported unsupported_call
// A GPU could reach it.
#include "product.cuh"

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  float* pinned;
  cudaMallocHost(&pinned, 64);
  product<<<1, 1>>>(A, B, pinned, 1);  // here
  multiply(A, B, C, M * N);
}
