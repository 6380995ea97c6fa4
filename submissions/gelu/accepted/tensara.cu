// The tensara signature: a matrix, and the approximation by tanh.
__global__ void gelu(const float* input, float* output, size_t count) {
  size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float x = input[i];
  output[i] = 0.5f * x * (1 + tanhf(0.79788456f * (x + 0.044715f * x * x * x)));
}

extern "C" void solution(const float* input, float* output, size_t rows, size_t cols) {
  gelu<<<(rows * cols + 255) / 256, 256>>>(input, output, rows * cols);
}
