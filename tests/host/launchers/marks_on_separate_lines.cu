// expect: accepted
// The marks leave this in doubt, and nvcc settles it.
#include "product.cuh"

__host__
__device__
int twice(int x) { return 2 * x; }
extern "C" __device__ int same(int x) { return x; }
__global__ void use() {
  if (same(twice(1)) != 2) __trap();
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  REQUIRE(twice(2) == 4);
  use<<<1, 1>>>();
  multiply(A, B, C, M * N);
}
