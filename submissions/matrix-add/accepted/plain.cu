// A bare kernel: the judge launches it, with x over columns and y over rows.
__global__ void matrix_add(const float* A, const float* B, float* C, int M, int N) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i >= M || j >= N) return;
  C[i * N + j] = A[i * N + j] + B[i * N + j];
}
