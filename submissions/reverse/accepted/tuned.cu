// Each thread swaps four pairs, and starts all its reads before its first write.
constexpr int pairs = 4;
constexpr int threads = 256;

__global__ void reverse(float* input, int N) {
  int first = blockIdx.x * pairs * threads + threadIdx.x;
  float left[pairs];
  float right[pairs];
#pragma unroll
  for (int p = 0; p < pairs; ++p) {
    int i = first + p * threads;
    if (i < N / 2) left[p] = input[i], right[p] = input[N - 1 - i];
  }
#pragma unroll
  for (int p = 0; p < pairs; ++p) {
    int i = first + p * threads;
    if (i < N / 2) input[i] = right[p], input[N - 1 - i] = left[p];
  }
}

extern "C" void solve(float* input, int N) {
  reverse<<<N / (2 * pairs * threads) + 1, threads>>>(input, N);
}
