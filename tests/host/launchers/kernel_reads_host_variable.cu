// expect: compile_error compile_error
// NVRTC alone would take this.
#include "product.cuh"

float factor = 2;
__global__ void use(float* C) { *C = factor; }  // here

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  multiply(A, B, C, M * N);
}
