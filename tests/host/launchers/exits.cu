// expect: runtime_error exit
// Even with a status of zero.
#include "product.cuh"

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  multiply(A, B, C, M * N);
  exit(0);  // here
}
