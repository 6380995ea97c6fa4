// Each thread adds its own term to the output, which starts at zero.
__global__ void dot(const float* A, const float* B, float* result, int N) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N) atomicAdd(result, A[i] * B[i]);
}

extern "C" void solve(const float* A, const float* B, float* result, int N) {
  dot<<<(N + 255) / 256, 256>>>(A, B, result, N);
}
