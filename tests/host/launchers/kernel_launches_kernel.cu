// expect: compile_error compile_error
// That needs separate compilation.
#include "product.cuh"

__global__ void use(float* C) { product<<<1, 1>>>(C, C, C, 1); }  // here

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  multiply(A, B, C, M * N);
}
