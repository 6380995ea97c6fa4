// expect: accepted
// The outer launch is configured first and made last.
#include "product.cuh"

int after_clearing(float* C, int count) {
  product<<<(count + 63) / 64, 64>>>(C, C, C, count);
  return count;
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  product<<<(M * N + 31) / 32, 32>>>(A, B, C, after_clearing(C, M * N));
}
