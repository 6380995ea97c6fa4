// expect: compile_error compile_error
// Inlining must not hide the call.
#include "product.cuh"

float square(float x) { return x * x; }
__device__ __forceinline__ float wrap(float x) { return square(x); }  // here
__global__ void use(float* C) { *C = wrap(*C); }

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  multiply(A, B, C, M * N);
}
