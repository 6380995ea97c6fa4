// expect: accepted
extern "C" {

__device__ int count;

__global__ void product(const float* A, const float* B, float* C) {
  int n = blockIdx.x * blockDim.x + threadIdx.x;
  if (n < count) C[n] = A[n] * B[n];
}

void solve(const float* A, const float* B, float* C, int M, int N) {
  const int elements = M * N;
  cudaMemcpyToSymbol(count, &elements, sizeof elements);
  product<<<(elements + 63) / 64, 64>>>(A, B, C);
}
}
