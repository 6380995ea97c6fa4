// The grid is rounded up, and nothing stops the threads past the edge.
__global__ void hadamard(const float* A, const float* B, float* C, int M, int N) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  C[i * N + j] = A[i * N + j] * B[i * N + j];
}
