// One thread for each row.
__global__ void multiply(const float* A, const float* x, float* y, int M, int N) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= M) return;
  float total = 0;
  for (int n = 0; n < N; ++n) total += A[row * N + n] * x[n];
  y[row] = total;
}

extern "C" void solve(const float* A, const float* x, float* y, int M, int N) {
  multiply<<<(M + 63) / 64, 64>>>(A, x, y, M, N);
}
