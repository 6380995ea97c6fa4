// expect: accepted
// Each case starts as a new process would, so the cached buffer is never stale or too small.
#include "product.cuh"

int calls = 0;
__device__ int launches = 0;
__global__ void count_launch() {
  if (launches++ != 0) __trap();
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  static float* scratch = nullptr;
  REQUIRE(calls++ == 0);
  count_launch<<<1, 1>>>();
  if (!scratch) cudaMalloc(&scratch, M * N * sizeof(float));
  multiply(A, B, scratch, M * N);
  cudaMemcpy(C, scratch, M * N * sizeof(float), cudaMemcpyDeviceToDevice);
}
