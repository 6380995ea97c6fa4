// Assumes a square matrix.
#include <assert.h>

__global__ void hadamard(const float* A, const float* B, float* C, int M, int N) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i >= M || j >= N) return;
  assert(M == N);
  C[i * N + j] = A[i * N + j] * B[i * N + j];
}
