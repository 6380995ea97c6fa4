// expect: compile_error compile_error
// Only the linker sees this.
#include "product.cuh"

__global__ void use(float* C) {
  __shared__ float tile[20000];
  tile[threadIdx.x] = *C;
  __syncthreads();
  *C = tile[threadIdx.y];
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  multiply(A, B, C, M * N);
}
