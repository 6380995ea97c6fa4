// expect: accepted empty_grid
// Only a warning.
#include "product.cuh"

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  product<<<0, 32>>>(A, B, C, 0);  // here
  multiply(A, B, C, M * N);
}
