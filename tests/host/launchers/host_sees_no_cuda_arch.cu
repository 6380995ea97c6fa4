// expect: accepted
// Host code is compiled without __CUDA_ARCH__, and device code with it.
#include "product.cuh"

__host__ __device__ int side() {
#ifdef __CUDA_ARCH__
  return 1;
#else
  return 0;
#endif
}
__global__ void on_device() {
  if (side() != 1) __trap();
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  REQUIRE(side() == 0);
  on_device<<<1, 1>>>();
  multiply(A, B, C, M * N);
}
