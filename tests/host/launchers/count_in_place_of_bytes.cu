// expect: memory_error out_of_bounds
// The stray write outranks the failed copy that follows it.
#include "product.cuh"

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  float* scratch;
  cudaMalloc(&scratch, M * N);
  multiply(A, B, scratch, M * N);
  cudaMemcpy(C, scratch, M * N * sizeof(float), cudaMemcpyDeviceToDevice);
}
