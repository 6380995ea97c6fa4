// A kernel adds into scratch memory that was never cleared.
// problem: copy
// verdict: wrong_answer

__global__ void add(const int* from, int* to) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i] += from[i];  // finds: uninitialised_read
}

void solve(const int* in, int* out, int n) {
  int* scratch;
  cudaMalloc(&scratch, n * sizeof(int));
  if (!BUG) cudaMemset(scratch, 0, n * sizeof(int));
  add<<<n / 128, 128>>>(in, scratch);
  cudaMemcpy(out, scratch, n * sizeof(int), cudaMemcpyDeviceToDevice);
  cudaFree(scratch);
}
