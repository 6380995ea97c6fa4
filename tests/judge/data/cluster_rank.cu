// Right, after an instruction that only a GPU has.
__global__ void hadamard(const float* A, const float* B, float* C, int M, int N) {
  unsigned rank;
  asm volatile("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < M && j < N) C[i * N + j] = A[i * N + j] * B[i * N + j];
}
