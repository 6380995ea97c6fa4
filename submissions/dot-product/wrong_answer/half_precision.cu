// Rounds each product to half precision.
#include <cuda_fp16.h>

__global__ void dot(const float* A, const float* B, float* result, int N) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N) atomicAdd(result, __half2float(__float2half(A[i] * B[i])));
}

extern "C" void solve(const float* A, const float* B, float* result, int N) {
  dot<<<(N + 255) / 256, 256>>>(A, B, result, N);
}
