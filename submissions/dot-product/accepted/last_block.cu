// One launch, and the same rounding on every run. Each block stores its part and counts itself in,
// and the block that arrives last adds up the parts in a fixed order.
constexpr int threads = 256;
constexpr int most_blocks = 1024;

// Only thread 0 gets the total.
__device__ float block_total(float value) {
  __shared__ float warps[threads / 32];
  for (int lanes = 16; lanes > 0; lanes /= 2) value += __shfl_xor_sync(0xffffffff, value, lanes);
  if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int warp = 1; warp < threads / 32; ++warp) value += warps[warp];
  }
  return value;
}

__global__ void dot(const float* A, const float* B, float* result, int N, float* parts,
                    int* arrivals) {
  float part = 0;
  for (int i = blockIdx.x * threads + threadIdx.x; i < N; i += gridDim.x * threads) {
    part += A[i] * B[i];
  }
  part = block_total(part);

  // An atomic orders nothing but itself. The first fence puts this block's part before its arrival,
  // and the second puts the earlier arrivals before this block's reading of their parts.
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = part;
    __threadfence();
    int earlier = atomicAdd(arrivals, 1);
    __threadfence();
    is_last = earlier == gridDim.x - 1;
  }
  // The barrier extends that order to the other threads, and frees block_total's array.
  __syncthreads();
  if (!is_last) return;

  float total = 0;
  for (int block = threadIdx.x; block < gridDim.x; block += threads) total += parts[block];
  total = block_total(total);
  if (threadIdx.x == 0) *result = total;
}

extern "C" void solve(const float* A, const float* B, float* result, int N) {
  int blocks = min(N / (8 * threads) + 1, most_blocks);
  float* parts;
  int* arrivals;
  cudaMalloc(&parts, blocks * sizeof(float));
  cudaMalloc(&arrivals, sizeof(int));
  cudaMemset(arrivals, 0, sizeof(int));
  dot<<<blocks, threads>>>(A, B, result, N, parts, arrivals);
  cudaFree(arrivals);
  cudaFree(parts);
}
