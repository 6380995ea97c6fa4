// expect: accepted
// More launches than fit behind one gate.
#include "product.cuh"

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  for (int n = 0; n < 600; ++n) multiply(A, B, C, M * N);
}
