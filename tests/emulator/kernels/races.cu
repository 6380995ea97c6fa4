// Each kernel has a bug when `buggy` is set, and is its own clean twin otherwise. `out` starts as
// zeros, and `in` as 1, 2, 3, …

#include <cooperative_groups.h>

#define KERNEL(name) extern "C" __global__ void name(const int* in, int* out, bool buggy)

#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

KERNEL(read_after_write) {
  __shared__ int tile[128];
  tile[threadIdx.x] = in[THREAD];  // tile write
  if (!buggy) __syncthreads();
  out[THREAD] = tile[127 - threadIdx.x];  // tile read
}

KERNEL(write_after_read) {
  __shared__ int tile[128];
  int sum = 0;
  for (int round = 0; round < 3; ++round) {
    tile[threadIdx.x] = in[round * 128 + threadIdx.x];
    __syncthreads();
    sum += tile[127 - threadIdx.x];
    if (!buggy) __syncthreads();
  }
  out[THREAD] = sum;
}

KERNEL(bytes_of_one_word) {
  __shared__ char letters[128];
  letters[threadIdx.x % 32 * 4 + (buggy ? 0 : threadIdx.x / 32)] = threadIdx.x;
  __syncthreads();
  reinterpret_cast<char*>(out)[threadIdx.x * gridDim.x + blockIdx.x] = letters[0];
}

KERNEL(lost_update) {
  if (threadIdx.x != 0) return;
  if (buggy) {
    *out += in[blockIdx.x];
  } else {
    atomicAdd(out, in[blockIdx.x]);
  }
}

KERNEL(in_place_stencil) {
  const int next = THREAD + 1 < gridDim.x * blockDim.x ? out[THREAD + 1] : 0;
  __syncthreads();
  out[THREAD + (buggy ? 0 : 4096)] = next + in[THREAD];
}

KERNEL(global_within_block) {
  out[THREAD] = in[THREAD];
  if (!buggy) __syncthreads();
  out[4096 + THREAD] = out[THREAD ^ 64];
}

KERNEL(cleared_in_kernel) {
  if (buggy && THREAD == 0) *out = 0;
  __syncthreads();
  atomicAdd(out, in[THREAD]);
}

KERNEL(histogram) {
  __shared__ int bins[128];
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[in[THREAD] * 7 % 128], 1);
  if (!buggy) __syncthreads();
  atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}

KERNEL(volatile_reduction) {
  __shared__ int sums[128];
  sums[threadIdx.x] = in[THREAD];
  __syncthreads();
  if (threadIdx.x < 64) sums[threadIdx.x] += sums[threadIdx.x + 64];
  if (!buggy) __syncthreads();
  if (threadIdx.x >= 32) return;
  volatile int* sum = sums + threadIdx.x;
#pragma unroll
  for (int step = 32; step > 0; step /= 2) *sum += sum[step];
  if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}

KERNEL(last_block_done) {
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    out[2 + blockIdx.x] = in[blockIdx.x];
    if (!buggy) __threadfence();
    is_last = atomicAdd(out, 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (is_last && threadIdx.x == 100) {
    int sum = 0;
    for (int block = 0; block < gridDim.x; ++block) sum += out[2 + block];
    out[1] = sum;
    out[0] = 0;
  }
}

KERNEL(look_back) {
  __shared__ int before;
  if (threadIdx.x == 0) {
    int flag = blockIdx.x == 0;
    while (flag == 0)
      asm volatile("ld.acquire.gpu.b32 %0, [%1];"
                   : "=r"(flag)
                   : "l"(out + blockIdx.x - 1)
                   : "memory");
    before = blockIdx.x == 0 ? 0 : out[4096 + blockIdx.x - 1];
    out[4096 + blockIdx.x] = before + in[blockIdx.x];
    if (buggy) {
      asm volatile("st.relaxed.gpu.b32 [%0], 1;" ::"l"(out + blockIdx.x) : "memory");
    } else {
      asm volatile("st.release.gpu.b32 [%0], 1;" ::"l"(out + blockIdx.x) : "memory");
    }
  }
}

KERNEL(shared_lock) {
  __shared__ int lock;
  __shared__ int total;
  if (threadIdx.x == 0) lock = total = 0;
  __syncthreads();
  while (!buggy && atomicCAS(&lock, 0, 1) != 0) continue;
  total += in[THREAD];
  if (!buggy) atomicExch(&lock, 0);
  __syncthreads();
  out[THREAD] = total;
}

KERNEL(swap_loop) {
  __shared__ int best;
  if (threadIdx.x == 127) best = 0;
  if (!buggy) __syncthreads();
  for (int seen = best, old; (old = atomicCAS(&best, seen, max(seen, in[THREAD]))) != seen;)
    seen = old;
  __syncthreads();
  if (best > *out) atomicMax(out, best);
}

KERNEL(group_sync) {
  __shared__ int tile[128];
  const auto block = cooperative_groups::this_thread_block();
  const auto half = cooperative_groups::tiled_partition<16>(block);
  tile[block.thread_rank()] = in[THREAD];
  half.sync();
  const int near = tile[block.thread_rank() ^ 8];
  if (!buggy) block.sync();
  out[THREAD] = near + tile[block.thread_rank() ^ 32];
}

KERNEL(warp_exchange) {
  __shared__ int tile[128];
  tile[threadIdx.x] = in[THREAD];
  if (!buggy) __syncwarp();
  out[THREAD] = tile[threadIdx.x ^ 1];
}

KERNEL(same_value) {
  __shared__ int first;
  if (buggy || threadIdx.x == 0) first = in[blockIdx.x];
  if (!buggy) __syncthreads();
  out[THREAD] = first;
}

KERNEL(same_value_across_blocks) {
  if (buggy || blockIdx.x == 0) out[threadIdx.x] = in[threadIdx.x];
}

KERNEL(unwritten_shared) {
  __shared__ int tile[129];
  if (!buggy || threadIdx.x < 100) tile[threadIdx.x] = 1;
  __syncthreads();
  out[THREAD] = tile[127 - threadIdx.x];
}

KERNEL(early_return) {
  if (buggy && threadIdx.x >= 100) return;
  __syncthreads();
  out[THREAD] = 1;
}

KERNEL(barrier_in_branches) {
  if (!buggy || threadIdx.x < 64) {
    asm volatile("barrier.sync 0;");
    out[THREAD] = 1;
  } else {
    out[THREAD] = in[THREAD];
    __syncthreads();
  }
}

KERNEL(accumulates) { out[THREAD] += in[THREAD]; }

KERNEL(fills_half) { out[2 * THREAD] = 1; }

/// Late blocks print, warn, and at last fault or never end.
KERNEL(eventful) {
  __shared__ int never_written;
  int sum = 0;
  for (int i = 0; i < 50 + blockIdx.x % 7 * 40; ++i) sum += in[(THREAD + i) % 4096];
  if (blockIdx.x % 20 == 19 && threadIdx.x == 0)
    printf("%d\n", sum + *static_cast<volatile int*>(&never_written));
  out[THREAD] += sum;
  if (buggy && blockIdx.x > 50) out[-THREAD] = 0;
}

/// Only the last block meets another's work, after all have changed memory.
KERNEL(late_race) {
  int sum = 0;
  for (int i = 0; i < 100; ++i) sum += in[(THREAD + i) % 4096];
  if (buggy && blockIdx.x == gridDim.x - 1) sum += out[threadIdx.x];
  out[THREAD] += sum;
}

KERNEL(memory_barrier) {
  __shared__ unsigned long long barrier;
  __shared__ int tile[128];
  const auto at = static_cast<unsigned>(__cvta_generic_to_shared(&barrier));
  if (threadIdx.x == 0) asm volatile("mbarrier.init.shared.b64 [%0], 128;" ::"r"(at) : "memory");
  __syncthreads();
  const auto to = static_cast<unsigned>(__cvta_generic_to_shared(&tile[threadIdx.x]));
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(to), "l"(in + THREAD) : "memory");
  asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(at) : "memory");
  unsigned long long token;
  asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(token) : "r"(at) : "memory");
  for (int is_done = buggy; is_done == 0;) {
    asm volatile("{.reg .pred p; mbarrier.try_wait.shared.b64 p, [%1], %2; selp.b32 %0, 1, 0, p;}"
                 : "=r"(is_done)
                 : "r"(at), "l"(token)
                 : "memory");
  }
  out[THREAD] = tile[127 - threadIdx.x];
}

KERNEL(two_warp_tile) {
  __shared__ int tile[128];
  const auto group =
      cooperative_groups::tiled_partition<64>(cooperative_groups::this_thread_block());
  tile[threadIdx.x] = in[THREAD];
  if (!buggy) group.sync();
  out[THREAD] = tile[threadIdx.x ^ 32];
}

/// The reader tests the flag once, and reads only if it is up.
KERNEL(flag_tested_once) {
  __shared__ int data;
  __shared__ volatile int flag;
  if (threadIdx.x == 0) flag = data = 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    data = in[THREAD];
    __threadfence_block();
    flag = 1;
  }
  if (threadIdx.x == 64 && (buggy || flag != 0)) {
    __threadfence_block();
    out[THREAD] = data;
  }
}
