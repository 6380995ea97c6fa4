// expect: accepted
// The GPU's pow is not exact, and NVRTC has no overloads for integers.
#include "product.cuh"

#include <algorithm>
#include <cmath>
#include <limits>

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  for (int n = 0; n < 30; ++n) REQUIRE((int)pow(2, n) == 1 << n && (int)log2(1 << n) == n);
  for (int n = 1; n < 200; ++n) REQUIRE((int)sqrt(n * n) == n && (int)powf(n, 3.0f) == n * n * n);
  REQUIRE(std::ceil(M / 1.0f) == M && std::max(M, 0) == M && fmax(N, 0.5f) == N);
  REQUIRE(std::numeric_limits<int>::lowest() == INT_MIN && std::numeric_limits<short>::max() == 32767);
  REQUIRE(std::numeric_limits<unsigned>::max() == UINT_MAX && std::isinf(-INFINITY));
  multiply(A, B, C, M * N);
}
