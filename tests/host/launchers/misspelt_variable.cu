// expect: compile_error compile_error
// A plain typo.
#include "product.cuh"

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  int count = M * N;
  REQUIRE(cuont > 0);  // here
  multiply(A, B, C, M * N);
}
