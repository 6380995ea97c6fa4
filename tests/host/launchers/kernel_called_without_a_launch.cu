// expect: compile_error compile_error
#include "product.cuh"

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  product(A, B, C, M * N);  // here
}
