// Outlasts the time limit. It ends by itself after six seconds, so it is safe on a shared GPU.
__device__ long long nanoseconds() {
  long long now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

__global__ void hadamard(const float* A, const float* B, float* C, int M, int N) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i >= M || j >= N) return;
  for (long long start = nanoseconds(); nanoseconds() - start < 6000000000;) continue;
  C[i * N + j] = A[i * N + j] * B[i * N + j];
}
