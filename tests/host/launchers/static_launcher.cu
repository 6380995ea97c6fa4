// expect: accepted
static __global__ void flat(const float* A, const float* B, float* C, int M, int N) {
  int n = blockIdx.x * blockDim.x + threadIdx.x;
  if (n < M * N) C[n] = A[n] * B[n];
}

static void declared_first(int);
static void declared_first(int) {}

static inline void solve(const float* A, const float* B, float* C, int M, int N) {
  flat<<<(M * N + 63) / 64, 64>>>(A, B, C, M, N);
}
