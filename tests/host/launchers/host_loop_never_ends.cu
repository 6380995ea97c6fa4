// expect: time_limit time_limit
// No kernel is involved.
#include "product.cuh"

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  for (volatile int n = 0; n == 0;) continue;  // here
  multiply(A, B, C, M * N);
}
