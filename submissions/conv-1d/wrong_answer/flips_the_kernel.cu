// A convolution as textbooks define it, with the kernel reversed.
__global__ void convolve(const float* input, const float* kernel, float* output, int N, int K) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > N - K) return;
  float total = 0;
  for (int t = 0; t < K; ++t) total += input[i + t] * kernel[K - 1 - t];
  output[i] = total;
}

extern "C" void solve(const float* input, const float* kernel, float* output, int N, int K) {
  convolve<<<(N - K) / 256 + 1, 256>>>(input, kernel, output, N, K);
}
