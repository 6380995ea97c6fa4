// expect: accepted
// Each is initialised once, when control first reaches it, and each instance has its own.
#include "product.cuh"

int initialised = 0;

template <int step>
int next(int start) {
  static int value = (++initialised, start);
  return value += step;
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  static const bool has_card = [] {
    cudaDeviceProp properties{};
    cudaGetDeviceProperties(&properties, 0);
    return properties.major > 0;
  }();
  REQUIRE(has_card && initialised == 0);
  REQUIRE(next<1>(M) == M + 1 && next<1>(0) == M + 2 && next<10>(N) == N + 10);
  REQUIRE(initialised == 2);
  multiply(A, B, C, M * N);
}
