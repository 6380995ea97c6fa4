// expect: accepted
// The toolkit's own headers work in both passes.
#include "product.cuh"

#include <cuda_fp16.h>

__global__ void check(half value) {
  if (__half2float(value) != 1.5f) __trap();
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  REQUIRE(__half2float(__float2half(1.5f)) == 1.5f);
  check<<<1, 1>>>(__float2half(1.5f));
  multiply(A, B, C, M * N);
}
