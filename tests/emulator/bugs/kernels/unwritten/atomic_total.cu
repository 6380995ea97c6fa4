// Atomics add into a total that was never cleared.
// problem: total
// verdict: wrong_answer

__global__ void add(const int* in, int* sum) {
  atomicAdd(sum, in[blockIdx.x * blockDim.x + threadIdx.x]);  // finds: uninitialised_read
}

void solve(const int* in, int* out, int n) {
  int* sum;
  cudaMalloc(&sum, sizeof(int));
  if (!BUG) cudaMemset(sum, 0, sizeof(int));
  add<<<n / 128, 128>>>(in, sum);
  cudaMemcpy(out, sum, sizeof(int), cudaMemcpyDeviceToDevice);
  cudaFree(sum);
}
