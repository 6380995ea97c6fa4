// expect: memory_limit memory_limit
__device__ float scratch[1 << 30];

__global__ void product(const float* A, const float* B, float* C, int M, int N) {
  scratch[threadIdx.x] = *A;
}
