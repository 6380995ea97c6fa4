// expect: compile_error compile_error
// NVRTC alone would take this.
#include "product.cuh"

__device__ int twice(int x) { return 2 * x; }

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  REQUIRE(twice(M) > 0);  // here
  multiply(A, B, C, M * N);
}
