// Tensor cores, by ldmatrix and mma.sync. A block of four warps makes 64 × 64 of C, and each warp a
// quarter of that. Slices of A and B are padded with zeros, so that any size will do.
#include <cuda_fp16.h>

constexpr int side = 64;
constexpr int depth = 32;
// Eight more halves in each row put the eight rows of a matrix in different banks.
constexpr int padding = 8;

// Four 8 × 8 matrices. Each lane names one row, and gets two neighbouring elements of each matrix.
template <bool transposes>
__device__ void load_matrices(unsigned (&held)[4], const half* row) {
  const unsigned address = __cvta_generic_to_shared(row);
  if (transposes) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(held[0]), "=r"(held[1]), "=r"(held[2]), "=r"(held[3])
                 : "r"(address)
                 : "memory");
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(held[0]), "=r"(held[1]), "=r"(held[2]), "=r"(held[3])
                 : "r"(address)
                 : "memory");
  }
}

// Adds 16 × 16 of A times 16 × 8 of B to 16 × 8 of sums.
__device__ void multiply(float (&sums)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
      "{%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

__global__ void gemm(const half* A, const half* B, half* C, int M, int N, int K, float alpha,
                     float beta) {
  __shared__ __align__(16) half left[side][depth + padding];
  __shared__ __align__(16) half right[depth][side + padding];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  int top = blockIdx.y * side, first = blockIdx.x * side;
  int warp_row = warp / 2 * 32, warp_column = warp % 2 * 32;
  float sums[2][4][4] = {};

  for (int step = 0; step < K; step += depth) {
    for (int i = threadIdx.x; i < side * depth; i += blockDim.x) {
      int row = top + i / depth, k = step + i % depth;
      left[i / depth][i % depth] = row < M && k < K ? A[row * K + k] : half(0);
      int column = first + i % side;
      k = step + i / side;
      right[i / side][i % side] = k < K && column < N ? B[k * N + column] : half(0);
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < depth; k += 16) {
      unsigned a[2][4], b[2][4];
#pragma unroll
      for (int i = 0; i < 2; ++i) {
        load_matrices<false>(a[i], &left[warp_row + 16 * i + lane % 16][k + lane / 16 * 8]);
        load_matrices<true>(b[i], &right[k + lane % 16][warp_column + 16 * i + lane / 16 * 8]);
      }
#pragma unroll
      for (int i = 0; i < 8; ++i)
        multiply(sums[i / 4][i % 4], a[i / 4], b[i % 4 / 2][i % 2 * 2], b[i % 4 / 2][i % 2 * 2 + 1]);
    }
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < 32; ++i) {
    int row = top + warp_row + i / 16 * 16 + i % 4 / 2 * 8 + lane / 4;
    int column = first + warp_column + i % 16 / 4 * 8 + lane % 4 * 2 + i % 2;
    if (row >= M || column >= N) continue;
    half& element = C[row * N + column];
    element = alpha * sums[i / 16][i % 16 / 4][i % 4] + beta * float(element);
  }
}

extern "C" void solve(const half* A, const half* B, half* C, int M, int N, int K, float alpha,
                      float beta) {
  dim3 grid((N + side - 1) / side, (M + side - 1) / side);
  gemm<<<grid, 128>>>(A, B, C, M, N, K, alpha, beta);
}
