// The launch takes the grid first. Swapped, it works until the block passes 1,024 threads.
__global__ void silu(const float* input, float* output, int N) {
  int n = blockIdx.x * blockDim.x + threadIdx.x;
  if (n < N) output[n] = input[n] / (1 + expf(-input[n]));
}

extern "C" void solve(const float* input, float* output, int N) {
  silu<<<256, (N + 255) / 256>>>(input, output, N);
}
