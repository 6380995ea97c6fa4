// The leetgpu signature: one long row. Each thread adds its own square to the total.
__global__ void add_squares(const float* input, float* total, int N) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N) atomicAdd(total, input[i] * input[i]);
}

__global__ void rms_norm(const float* input, float gamma, float beta, float* output,
                         const float* total, int N, float eps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N) output[i] = gamma * input[i] * rsqrtf(*total / N + eps) + beta;
}

extern "C" void solve(const float* input, float gamma, float beta, float* output, int N,
                      float eps) {
  float* total;
  cudaMalloc(&total, sizeof(float));
  cudaMemset(total, 0, sizeof(float));
  add_squares<<<(N + 255) / 256, 256>>>(input, total, N);
  rms_norm<<<(N + 255) / 256, 256>>>(input, gamma, beta, output, total, N, eps);
  cudaFree(total);
}
