// expect: time_limit time_limit
#include "product.cuh"

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  void* scratch = malloc(1 << 20);
  while (M > 0) memset(scratch, 0, 1 << 20);
}
