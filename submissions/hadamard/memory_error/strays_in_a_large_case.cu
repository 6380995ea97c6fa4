// Right for small matrices. In large ones it also reads far past the end of A.
__global__ void hadamard(const float* A, const float* B, float* C, int M, int N) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i >= M || j >= N) return;
  if (i == 900 && j == 900) C[i * N + j] = *(volatile const float*)&A[3 * M * N];
  C[i * N + j] = A[i * N + j] * B[i * N + j];
}
