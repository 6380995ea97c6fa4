// expect: compile_error compile_error
// Only the linker sees this.
#include "product.cuh"

__device__ float missing(float);
__global__ void use(float* C) { *C = missing(*C); }

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  multiply(A, B, C, M * N);
}
