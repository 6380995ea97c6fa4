// One thread for each element.
__global__ void sigmoid(const float* input, float* output, int N) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= N) return;
  float x = input[i];
  output[i] = 1 / (1 + expf(-x));
}

extern "C" void solve(const float* input, float* output, int N) {
  sigmoid<<<(N + 255) / 256, 256>>>(input, output, N);
}
