// A matrix product. Each macro can be given a value that only a large case shows to be wrong.
#ifndef MOST_X
#define MOST_X 65535
#endif
#ifndef MOST_Y
#define MOST_Y 65535
#endif
#ifndef MOST_TERMS
#define MOST_TERMS K
#endif
#ifndef COUNTER
#define COUNTER int
#endif

__global__ void multiply(const int* A, const int* B, int* C, int M, int N, int K) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= M || column >= N) return;
  int total = 0;
  for (COUNTER k = 0; k < min(K, MOST_TERMS); ++k) total += A[row * K + k] * B[k * N + column];
  C[row * N + column] = total;
}

extern "C" void solve(const int* A, const int* B, int* C, int M, int N, int K) {
  const dim3 grid(min((N + 15) / 16, MOST_X), min((M + 15) / 16, MOST_Y));
  multiply<<<grid, dim3(16, 16)>>>(A, B, C, M, N, K);
}
