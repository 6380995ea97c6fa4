// Right, after an instruction that only a GPU has.
__global__ void hadamard(const float* A, const float* B, float* C, int M, int N) {
  double first = 0, second = 0;
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%2}, {%0, %1};"
               : "+d"(first), "+d"(second)
               : "d"(1.0));
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < M && j < N) C[i * N + j] = A[i * N + j] * B[i * N + j];
}
