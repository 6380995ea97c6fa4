// expect: memory_error write_to_input
// Inputs are read-only to the runtime too.
#include "product.cuh"

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  cudaMemset((void*)A, 0, sizeof(float));  // here
  multiply(A, B, C, M * N);
}
