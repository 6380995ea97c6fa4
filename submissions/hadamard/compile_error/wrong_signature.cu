// The problem passes floats.
__global__ void hadamard(const double* A, const double* B, double* C, int M, int N) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i >= M || j >= N) return;
  C[i * N + j] = A[i * N + j] * B[i * N + j];
}
