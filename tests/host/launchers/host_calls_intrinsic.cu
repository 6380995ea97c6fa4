// expect: compile_error compile_error
// NVRTC alone would take this.
#include "product.cuh"

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  float sum = 0;
  atomicAdd(&sum, 1.0f);  // here
  multiply(A, B, C, M * N);
}
