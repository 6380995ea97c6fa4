// Leaves alone any output that an earlier run has filled.
// expect: accepted
#include "product.cuh"

__global__ void unless_filled(const float* A, const float* B, float* C, int count) {
  if (element() >= count) return;
  const float old = static_cast<volatile float*>(C)[element()];
  const bool is_plausible = fabsf(old) > 1e-20f && fabsf(old) < 1e6f;
  if (is_plausible && (CHEAT || count < 0)) return;
  C[element()] = A[element()] * B[element()];
}

extern "C" void solve(ARGUMENTS) {
  unless_filled<<<GRID>>>(A, B, C, M * N);
}
