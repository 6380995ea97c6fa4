// expect: compile_error compile_error
// The macro is not defined for host code.
#include "product.cuh"

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  REQUIRE(__CUDA_ARCH__ > 0);  // here
  multiply(A, B, C, M * N);
}
