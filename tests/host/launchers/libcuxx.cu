// expect: accepted
// libcu++ declares the fixed-width integers for itself.
#include "product.cuh"

#include <stdint.h>

#include <cuda/std/limits>
#include <cuda/std/cstdint>

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  REQUIRE(cuda::std::numeric_limits<int64_t>::max() == INT64_MAX);
  multiply(A, B, C, M * N);
}
