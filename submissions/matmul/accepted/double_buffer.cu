// Two pairs of tiles take turns in shared memory. While the block multiplies one pair, cp.async
// fills the other, without passing through registers.
#include <cuda_pipeline_primitives.h>

constexpr int side = 32;
constexpr int each = 4;
constexpr int block_rows = side / each;

using Tile = float[side][side];

// Starts this thread's share of a tile's copies. What lies outside the matrix becomes zero.
__device__ void fetch(Tile& tile, const float* matrix, int rows, int cols, int top, int left) {
  int x = threadIdx.x;
  for (int y = threadIdx.y; y < side; y += block_rows) {
    if (top + y < rows && left + x < cols) {
      const float* from = matrix + size_t(top + y) * cols + left + x;
      __pipeline_memcpy_async(&tile[y][x], from, sizeof(float));
    } else {
      tile[y][x] = 0;
    }
  }
}

__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
  __shared__ Tile a[2], b[2];
  int top = blockIdx.y * side;
  int left = blockIdx.x * side;
  fetch(a[0], A, M, N, top, 0);
  fetch(b[0], B, N, K, 0, left);
  __pipeline_commit();

  float totals[each] = {};
  for (int start = 0, now = 0; start < N; start += side, now ^= 1) {
    if (start + side < N) {
      fetch(a[now ^ 1], A, M, N, top, start + side);
      fetch(b[now ^ 1], B, N, K, start + side, left);
      __pipeline_commit();
      __pipeline_wait_prior(1);  // Only the group just committed may still be under way.
    } else {
      __pipeline_wait_prior(0);
    }
    // A thread waits only for its own copies, so the others' need a barrier as well.
    __syncthreads();
#pragma unroll
    for (int n = 0; n < side; ++n) {
      float from_b = b[now][n][threadIdx.x];
      for (int e = 0; e < each; ++e) totals[e] += a[now][threadIdx.y * each + e][n] * from_b;
    }
    // The next turn starts to overwrite these tiles.
    __syncthreads();
  }
  for (int e = 0; e < each; ++e) {
    int row = top + threadIdx.y * each + e, col = left + threadIdx.x;
    if (row < M && col < K) C[size_t(row) * K + col] = totals[e];
  }
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
  dim3 grid((K + side - 1) / side, (M + side - 1) / side);
  multiply<<<grid, dim3(side, block_rows)>>>(A, B, C, M, N, K);
}
