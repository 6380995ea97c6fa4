// For luck.json. Each variant gives the right answer on the emulator's first run.

enum Variant {
  retried_swap,
  racy_flag,
  lost_update,
  block_order,
  late_race,
  uncleared,
  partly_cleared,
  unset_variable,
};

__global__ void add_up(const int* in, int* total, int* seen, int n) {
  __shared__ int tile[64];
  const int i = blockIdx.x * 64 + threadIdx.x;
  if (i < n) tile[threadIdx.x] = in[i];
  if (VARIANT == racy_flag ? *seen == 0 : i == 0) *seen = 1;
  __syncthreads();
  if (threadIdx.x != 0) return;
  int mine;
  if (VARIANT != unset_variable) mine = 0;
#pragma unroll 1
  for (int k = 0; k < min(n, 64); ++k) {
    // The last tile's padding is read, and thrown away.
    const int value = static_cast<volatile int*>(tile)[k];
    mine += i + k < n ? value : 0;  // mine
  }
  if (VARIANT == lost_update) {
    atomicExch(total, atomicAdd(total, 0) + mine);  // lost_update
  } else if (VARIANT == retried_swap) {
    for (int old = 0, was; (was = atomicCAS(total, old, old + mine)) != old;) old = was;
  } else if (VARIANT == late_race && atomicMax(total + 1, blockIdx.x) > blockIdx.x) {
    *total += mine;  // late_race
  } else {
    if (VARIANT == block_order && i == 0) atomicExch(total, 0);  // block_order
    atomicAdd(total, mine);                                      // total
  }
}

extern "C" void solve(const int* in, int* out, int* seen, int n) {
  int* total;
  cudaMalloc(&total, 2 * sizeof(int));
  if (VARIANT != uncleared) cudaMemset(total, 0, VARIANT == partly_cleared ? 1 : 2 * sizeof(int));
  add_up<<<(n + 63) / 64, 64>>>(in, total, seen, n);
  cudaMemcpy(out, total, sizeof(int), cudaMemcpyDeviceToDevice);
  cudaFree(total);
}
