// Adds up the squares and never divides by N.
__device__ float square(float x) { return x * x; }

__global__ void mean_square(const float* predictions, const float* targets, float* mse, int N) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N) atomicAdd(mse, square(predictions[i] - targets[i]));
}

extern "C" void solve(const float* predictions, const float* targets, float* mse, int N) {
  mean_square<<<(N + 255) / 256, 256>>>(predictions, targets, mse, N);
}
