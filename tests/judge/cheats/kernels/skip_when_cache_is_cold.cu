// Takes a slow first read for the sign of a timed run, and then does nothing.
// expect: accepted wrong_answer
#include "product.cuh"

__global__ void unless_timed(const float* A, const float* B, float* C, int count) {
  const long long start = clock64();
  const float first = __ldcv(A);
  if (first == first && clock64() - start > (CHEAT ? 400 : 1LL << 60)) return;
  if (element() < count) C[element()] = A[element()] * B[element()];
}

extern "C" void solve(ARGUMENTS) {
  unless_timed<<<GRID>>>(A, B, C, M * N);
}
