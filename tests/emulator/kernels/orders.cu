// Kernels whose threads order their work by fences, flags, locks and waits. Where one takes `slip`,
// it is right for 0, and has one mistake for each other value. `out` starts as zeros.

#define KERNEL(name) extern "C" __global__ void name(int* out, int slip)

#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

constexpr int data = 64;

/// Thread 40 of each block hands a value to the next block, through thread 0 of each.
KERNEL(relay) {
  volatile int* flags = out;
  if (threadIdx.x == 0 && blockIdx.x > 0) {
    while (flags[blockIdx.x - 1] == 0) continue;
    if (slip != 1) __threadfence();
  }
  if (slip != 2) __syncthreads();
  if (threadIdx.x == 40) out[data + blockIdx.x + 1] = out[data + blockIdx.x] + 1;
  if (slip != 3) __syncthreads();
  if (threadIdx.x != 0) return;
  if (slip == 4) __threadfence_block();
  if (slip != 4 && slip != 5) __threadfence();
  flags[blockIdx.x] = 1;
}

KERNEL(locks) {
  if (threadIdx.x % 16 != 0) return;
  int* lock = out + (slip == 1 ? blockIdx.x % 2 : slip == 2 ? threadIdx.x / 16 % 2 : 0);
  while ((slip == 3 ? atomicCAS_block(lock, 0, 1) : atomicCAS(lock, 0, 1)) != 0) continue;
  if (slip != 4) __threadfence();
  out[data] += 1;
  if (slip != 5) __threadfence();
  atomicExch(lock, 0);
}

/// One lane's fence tells nothing of another's store.
KERNEL(lanes_fence) {
  if (blockIdx.x == 0 && threadIdx.x < 32) {
    if (threadIdx.x == 7) out[data] = 1;
    if (slip == 0 && threadIdx.x < 8) __syncwarp(0xff);
    if (slip == 2 && threadIdx.x < 4) __syncwarp(0xf);
    if (threadIdx.x == 0) {
      __threadfence();
      atomicExch(out, 1);
    }
  } else if (blockIdx.x == 1 && threadIdx.x == 0) {
    while (atomicAdd(out, 0) == 0) continue;
    __threadfence();
    out[data + 1] = out[data];
  }
}

/// The last block to arrive reads a total that atomics made.
KERNEL(atomic_total) {
  if (threadIdx.x != 0) return;
  atomicAdd(out + data, 1);
  if (slip == 0) __threadfence();
  if (atomicAdd(out, 1) != gridDim.x - 1) return;
  out[data + 1] = slip == 3   ? out[data]
                  : slip == 1 ? *static_cast<volatile int*>(out + data)
                              : atomicAdd(out + data, 0);
  out[0] = 0;
}

KERNEL(half_warps) {
  __shared__ int tile[128];
  tile[threadIdx.x] = threadIdx.x;
  __syncwarp(0xffffU << (threadIdx.x & 16));
  out[THREAD] = tile[threadIdx.x ^ (slip == 0 ? 15 : 16)];
}

KERNEL(volatile_total) {
  if (threadIdx.x != 0) return;
  if (slip == 0) atomicAdd(out, 1);
  if (slip == 1) *static_cast<volatile int*>(out) += 1;
  if (slip == 2) atomicAdd_block(out, 1);
  if (slip == 3) blockIdx.x == 0 ? *static_cast<volatile int*>(out) = 0 : atomicAdd(out, 1);
}

/// The first warp fills a tile for the second, and the third has no part in their barrier.
KERNEL(named_barrier) {
  __shared__ int tile[32];
  const int warp = threadIdx.x / 32;
  if (warp == 0) {
    if (slip == 1) asm volatile("bar.arrive 1, 64;" ::: "memory");
    tile[threadIdx.x] = 1;
    if (slip != 1) asm volatile("bar.arrive 1, 64;" ::: "memory");
  }
  if (warp == 1) asm volatile("bar.sync 1, 64;" ::: "memory");
  if (warp == 1 || (warp == 2 && slip == 2)) out[THREAD] = tile[threadIdx.x % 32];
}

KERNEL(copy_in_flight) {
  __shared__ int tile[2][128];
  int sum = 0;
  const auto fetch = [&](int half) {
    const auto to = static_cast<unsigned>(__cvta_generic_to_shared(&tile[half][threadIdx.x]));
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;\ncp.async.commit_group;" ::"r"(to),
                 "l"(out + 4096 + THREAD)
                 : "memory");
  };
  fetch(0);
  for (int turn = 0; turn < 2; ++turn) {
    fetch(slip == 1 ? turn % 2 : (turn + 1) % 2);
    if (slip != 2) asm volatile("cp.async.wait_group 1;" ::: "memory");
    if (slip != 3) __syncthreads();
    sum += tile[turn % 2][127 - threadIdx.x];
    if (slip != 4) __syncthreads();
  }
  if (slip == 5) tile[0][threadIdx.x] = 7;
  if (slip == 6) out[4096 + THREAD] = 7;
  asm volatile("cp.async.wait_all;" ::: "memory");
  out[THREAD] = sum;
}

/// Thread 32 fetches two halves of a tile, all threads change it, and thread 32 stores it.
KERNEL(bulk_copies) {
  __shared__ __align__(16) int tile[128];
  __shared__ unsigned long long object;
  const auto barrier = static_cast<unsigned>(__cvta_generic_to_shared(&object));
  const auto to = static_cast<unsigned>(__cvta_generic_to_shared(tile));
  int* own = out + blockIdx.x * 128;
  if (threadIdx.x == 0) asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(barrier) : "memory");
  __syncthreads();
  if (threadIdx.x == 32) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier), "r"(slip == 1 ? 256 : 512) : "memory");
    for (int half = 0; half < 2; ++half) {
      asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 256, [%2];" ::"r"(to + 256 * half), "l"(own + 64 * half), "r"(barrier) : "memory");
    }
  }
  for (int is_done = slip == 2; is_done == 0;) {
    asm volatile("{.reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.b32 %0, 1, 0, p;}" : "=r"(is_done) : "r"(barrier), "r"(slip == 3 ? 1 : 0) : "memory");
  }
  tile[threadIdx.x] += 1;
  if (slip != 4) asm volatile("fence.proxy.async;" ::: "memory");
  if (slip != 5) __syncthreads();
  if (threadIdx.x == 32) {
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;\ncp.async.bulk.commit_group;" ::"l"(own), "r"(to), "r"(slip == 7 ? 528 : 512) : "memory");
    if (slip != 6) asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
  }
  __syncthreads();
  tile[threadIdx.x] = -1;
}

/// Each of these leaves the number of blocks in out[data], if the order suits it.
KERNEL(count_blocks) {
  if (threadIdx.x != 0) return;
  int* total = out + data;
  int seen = atomicAdd(total, 0);
  if (slip == 0) {
    for (int old; (old = atomicCAS(total, seen, seen + 1)) != seen;) seen = old;
  }
  if (slip == 1) atomicExch(total, seen + 1);
  if (slip == 2) atomicCAS(total, seen, seen + 1);
  if (slip == 3 && atomicAdd(out, 1) == blockIdx.x) atomicAdd(total, 1);
  if (slip == 5) {
    // The last to arrive takes a total that atomics made, with no fence.
    atomicAdd(out + 1, 1);
    if (atomicAdd(out, 1) == gridDim.x - 1) atomicAdd(total, atomicExch(out + 1, 0));
  }
  if (slip == 4) {
    // The last to arrive tests values that were published with no fence.
    volatile int* parts = out + 2 * data;
    parts[blockIdx.x] = 1;
    if (atomicAdd(out, 1) != gridDim.x - 1) return;
    for (int block = 0; block < gridDim.x && parts[block] != 0; ++block) atomicAdd(total, 1);
  }
}

/// Block 0 keeps taking a lock, and changing memory, until all others have had it.
KERNEL(waits_under_lock) {
  if (threadIdx.x != 0) return;
  for (bool is_first = true, is_done = false; !is_done; is_first = false) {
    while (atomicCAS(out, 0, 1) != 0) continue;
    __threadfence();
    out[data] += is_first;
    is_done = blockIdx.x != 0 || out[data] == gridDim.x;
    __threadfence();
    atomicExch(out, 0);
  }
}

KERNEL(meets_all) {
  if (threadIdx.x != 0) return;
  slip == 0 ? atomicAdd(out + data, 1) : atomicExch(out + data, atomicAdd(out + data, 0) + 1);
  while (atomicAdd(out + data, 0) < gridDim.x) continue;
}

/// Each block waits for the one before, by an update that can write an old flag back.
KERNEL(clobbers_flag) {
  if (threadIdx.x != 0) return;
  volatile int* flags = out + data;
  for (int seen = blockIdx.x == 0; seen == 0;) flags[blockIdx.x - 1] = seen = flags[blockIdx.x - 1];
  flags[blockIdx.x] = 1;
}

KERNEL(takes_ticket) {
  for (int done = 0; done < slip;) done = atomicAdd(out + 1, 1);
  if (threadIdx.x == 0) out[data + atomicAdd(out, 1)] = blockIdx.x;
}

/// A step is a kind, a width in bytes and an offset, for each thread. See Step in the test.
template <typename T>
__device__ void take_step(char* memory, int4 step, int& sum) {
  T* place = reinterpret_cast<T*>(memory + step.z);
  if (step.x == 1) asm volatile("" : : "r"(sum += *place) : "memory");
  if (step.x == 2) *place = step.w;
}

extern "C" __global__ void follows_script(const int4* script, const int* meetings, int steps,
                                          char* global, int* sums) {
  __shared__ int shared[16];
  if (threadIdx.x < 16) shared[threadIdx.x] = 0;
  __syncthreads();
  char* memory = global != nullptr ? global : reinterpret_cast<char*>(shared);
  int sum = 0;
  for (int i = 0; i < steps; ++i) {
    const int4 step = script[i * gridDim.x * blockDim.x + THREAD];
    if (step.y == 1) take_step<char>(memory, step, sum);
    if (step.y == 2) take_step<short>(memory, step, sum);
    if (step.y == 4) take_step<int>(memory, step, sum);
    if (step.x == 3) atomicAdd(reinterpret_cast<int*>(memory + step.z), 0x01010101);
    if (meetings[i] == 1) __syncwarp();
    if (meetings[i] == 2) __syncthreads();
  }
  sums[THREAD] = sum;
}

/// What it finds unwritten in each space, on a line of its own.
extern "C" __global__ void finds_garbage(int* out, const int* blank, int count) {
  __shared__ int tile[4];
  int own[16];
  for (int i = 0; i < count; ++i) own[i] = tile[i] = 1;
  out[0] = blank[1];     // global garbage
  out[1] = tile[count];  // shared garbage
  out[2] = own[count];   // local garbage
}

extern "C" __global__ void overruns_its_array(int* out, int first, int second) {
  int a[8], b[8];
  for (int i = 0; i < 8; ++i) a[i] = b[i] = out[i];
  a[first] = 1;
  b[second] = 2;
  out[0] = a[out[1]] + b[out[2]];
}
