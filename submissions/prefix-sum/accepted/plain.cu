// Each pass adds the element a distance back, and the distance doubles.
__global__ void add_earlier(const float* from, float* to, int N, int distance) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N) to[i] = from[i] + (i >= distance ? from[i - distance] : 0);
}

extern "C" void solve(const float* input, float* output, int N) {
  size_t bytes = N * sizeof(float);
  float* before;
  cudaMalloc(&before, bytes);
  cudaMemcpy(output, input, bytes, cudaMemcpyDeviceToDevice);
  for (int distance = 1; distance < N; distance *= 2) {
    cudaMemcpy(before, output, bytes, cudaMemcpyDeviceToDevice);
    add_earlier<<<(N + 255) / 256, 256>>>(before, output, N, distance);
  }
  cudaFree(before);
}
