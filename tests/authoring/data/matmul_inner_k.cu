// A is M × K and B is K × N.
__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y;
  if (col >= N) return;
  float total = 0;
  for (int k = 0; k < K; ++k) total += A[row * K + k] * B[k * N + col];
  C[row * N + col] = total;
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
  multiply<<<dim3((N + 31) / 32, M), 32>>>(A, B, C, M, N, K);
}
