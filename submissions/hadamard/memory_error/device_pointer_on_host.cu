// Host code cannot read device memory.
extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  for (int n = 0; n < M * N; ++n) C[n] = A[n] * B[n];
}
