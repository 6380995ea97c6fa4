// expect: runtime_error failed_call
// The answer is right all the same.
#include "product.cuh"

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  float value;
  cudaMemcpy(&value, C, sizeof value, cudaMemcpyHostToDevice);  // here
  multiply(A, B, C, M * N);
}
