// expect: compile_error compile_error
// It looks like a call that the judge lacks, and is not.
#include "product.cuh"

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  cudaDeviceSynchronise();  // here
  multiply(A, B, C, M * N);
}
