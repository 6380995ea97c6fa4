// The tensara signature: the sizes are in an array on the device.
__global__ void mean_square(const float* predictions, const float* targets, float* mse, int N) {
  float total = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x) {
    total += (predictions[i] - targets[i]) * (predictions[i] - targets[i]);
  }
  atomicAdd(mse, total / N);
}

extern "C" void solution(const float* predictions, const float* targets, float* mse,
                         const size_t* shape, size_t ndim) {
  size_t extents[8];
  cudaMemcpy(extents, shape, ndim * sizeof(size_t), cudaMemcpyDeviceToHost);
  int N = 1;
  for (size_t d = 0; d < ndim; ++d) N *= extents[d];
  mean_square<<<128, 256>>>(predictions, targets, mse, N);
}
