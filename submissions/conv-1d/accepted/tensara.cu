// The tensara signature: a centred kernel, and zeros beyond the ends.
__global__ void convolve(const float* input, const float* kernel, float* output, int N, int K) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= N) return;
  float total = 0;
  for (int t = 0; t < K; ++t) {
    int at = i + t - K / 2;
    if (at >= 0 && at < N) total += input[at] * kernel[t];
  }
  output[i] = total;
}

extern "C" void solution(const float* input, const float* kernel, float* output, size_t N,
                         size_t K) {
  convolve<<<(N + 255) / 256, 256>>>(input, kernel, output, N, K);
}
