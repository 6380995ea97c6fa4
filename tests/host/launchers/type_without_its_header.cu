// expect: compile_error compile_error
// nvcc does not bring float.h along.
#include "product.cuh"

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  REQUIRE(M < FLT_MAX);  // here
  multiply(A, B, C, M * N);
}
