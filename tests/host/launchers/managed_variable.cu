// expect: unsupported unsupported_source
// Host code would see a copy of its own.
#include "product.cuh"

__managed__ int flag;

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  flag = 1;  // here
  multiply(A, B, C, M * N);
}
