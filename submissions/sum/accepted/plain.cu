// Each thread adds its own term to the output, which starts at zero.
__global__ void add_up(const float* input, float* output, int N) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N) atomicAdd(output, input[i]);
}

extern "C" void solve(const float* input, float* output, int N) {
  add_up<<<(N + 255) / 256, 256>>>(input, output, N);
}
