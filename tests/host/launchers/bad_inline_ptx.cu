// expect: compile_error compile_error
// Only the assembler sees this.
#include "product.cuh"

__global__ void use(int* x) {
  asm volatile("frobnicate.b32 %0;" : "+r"(*x));  // here
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  multiply(A, B, C, M * N);
}
