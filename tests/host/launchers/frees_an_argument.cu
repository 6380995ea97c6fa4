// expect: accepted bad_free
// Only a warning.
#include "product.cuh"

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  cudaFree((void*)(A + 1));  // here
  multiply(A, B, C, M * N);
}
