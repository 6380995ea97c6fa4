// Works in place on A, which is an input.
__global__ void hadamard(float* A, const float* B, float* C, int M, int N) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i >= M || j >= N) return;
  A[i * N + j] *= B[i * N + j];
  C[i * N + j] = A[i * N + j];
}
