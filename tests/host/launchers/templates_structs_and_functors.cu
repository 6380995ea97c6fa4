// expect: accepted
// Parameters of mixed sizes, and kernels whose names differ between the two passes.
#include "product.cuh"

namespace {
struct Times {
  __device__ float operator()(float a, float b) const { return a * b; }
};
struct Range {
  char flag;
  double unused;
  int count;
};
template <int threads, class Operation>
__global__ void apply(char one, Range range, short two, const float* A, const float* B, float* C,
                      Operation operation) {
  int n = blockIdx.x * threads + threadIdx.x;
  if (n < range.count && one == 1 && two == -2 && range.flag == 3) C[n] = operation(A[n], B[n]);
}
}  // namespace

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  auto blocks = [&](int threads) { return (M * N + threads - 1) / threads; };
  auto kernel = apply<64, Times>;
  kernel<<<blocks(64), 64>>>(1, Range{3, 0, M * N}, -2, A, B, C, Times{});
}
