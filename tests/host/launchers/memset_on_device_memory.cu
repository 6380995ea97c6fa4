// expect: memory_error device_pointer_on_host
// cudaMemset is meant.
#include "product.cuh"

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  memset(C, 0, M * N * sizeof(float));  // here
  multiply(A, B, C, M * N);
}
