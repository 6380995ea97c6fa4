// Every kernel here takes the same arguments: two inputs of floats in [0, 1), an output, and two
// sizes. The list beside each file gives the launches.

#define KERNEL(name) \
  extern "C" __global__ void name(const float* a, const float* b, float* c, int m, int n)

__device__ inline int x_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int y_index() { return blockIdx.y * blockDim.y + threadIdx.y; }

__device__ inline float warp_sum(float value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(~0U, value, step);
  return value;
}

extern "C" __global__ void randomise(float* values, unsigned count, unsigned seed) {
  const unsigned i = x_index();
  unsigned bits = i * 0x9e3779b9U + seed;
  for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
  if (i < count) values[i] = (bits >> 8) * 0x1p-24f;
}
