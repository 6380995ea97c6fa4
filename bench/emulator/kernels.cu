// Typical kernels. Each takes two inputs, an output and its sizes.

#define KERNEL(name) \
  extern "C" __global__ void name(const float* a, const float* b, float* c, int rows, int columns)

constexpr int tile = 16;

KERNEL(hadamard) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows && column < columns) {
    const int at = row * columns + column;
    c[at] = a[at] * b[at];
  }
}

/// For square matrices whose side is a multiple of the tile's.
KERNEL(tiled_product) {
  __shared__ float left[tile][tile];
  __shared__ float right[tile][tile];
  const int row = blockIdx.y * tile + threadIdx.y;
  const int column = blockIdx.x * tile + threadIdx.x;
  float sum = 0;
  for (int start = 0; start < columns; start += tile) {
    left[threadIdx.y][threadIdx.x] = a[row * columns + start + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * columns + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += left[threadIdx.y][k] * right[k][threadIdx.x];
    __syncthreads();
  }
  c[row * columns + column] = sum;
}

/// One sum for each block of 256 elements.
KERNEL(tree_reduction) {
  __shared__ float sums[tile * tile];
  const int thread = threadIdx.y * tile + threadIdx.x;
  const int block = blockIdx.y * gridDim.x + blockIdx.x;
  const int at = block * tile * tile + thread;
  sums[thread] = at < rows * columns ? a[at] : 0;
  for (int half = tile * tile / 2; half > 0; half /= 2) {
    __syncthreads();
    if (thread < half) sums[thread] += sums[thread + half];
  }
  if (thread == 0) c[block] = sums[0];
}
