// Counts in three levels. The first few bins, which get all the traffic of a small histogram, are
// counted in an array of each thread's own, and the rest in shared memory. A block then takes a
// lock and adds its bins to the output. Atomics are quicker for that, but a lock suits any merge.
constexpr int threads = 256;
constexpr int own_bins = 4;

// One thread locks for its block: the fence orders it after the last holder, and the barrier
// passes that order on to the other threads.
__device__ void lock_for_block(int* lock) {
  if (threadIdx.x == 0) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
  }
  __syncthreads();
}

// The mirror image: the barrier gathers the block's writes, and the fence puts them first.
__device__ void unlock_for_block(int* lock) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicExch(lock, 0);
  }
}

__global__ void tally(const int* input, int* histogram, int N, int num_bins, int* lock) {
  extern __shared__ int bins[];
  for (int bin = threadIdx.x; bin < num_bins; bin += threads) bins[bin] = 0;
  __syncthreads();

  int own[own_bins];
  for (int bin = 0; bin < own_bins; ++bin) own[bin] = 0;
  for (int i = blockIdx.x * threads + threadIdx.x; i < N; i += gridDim.x * threads) {
    int bin = input[i];
    if (bin < own_bins) {
      ++own[bin];
    } else {
      atomicAdd(&bins[bin], 1);
    }
  }
  for (int bin = 0; bin < min(own_bins, num_bins); ++bin) atomicAdd(&bins[bin], own[bin]);

  // The lock's barrier also completes the shared bins.
  lock_for_block(lock);
  for (int bin = threadIdx.x; bin < num_bins; bin += threads) histogram[bin] += bins[bin];
  unlock_for_block(lock);
}

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
  int* lock;
  cudaMalloc(&lock, sizeof(int));
  cudaMemset(lock, 0, sizeof(int));
  int blocks = min(N / (8 * threads) + 1, 128);
  tally<<<blocks, threads, num_bins * sizeof(int)>>>(input, histogram, N, num_bins, lock);
  cudaFree(lock);
}
