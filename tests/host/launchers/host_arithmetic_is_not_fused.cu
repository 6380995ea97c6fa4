// expect: accepted
// Fused, this product keeps its last bit and the sum is not zero.
#include "product.cuh"

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  volatile float x = 1 + 0x1p-12f;
  float a = x;
  REQUIRE(a * a - (1 + 0x1p-11f) == 0);
  multiply(A, B, C, M * N);
}
