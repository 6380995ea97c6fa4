// Endless loops, each of one kind of work, for weighing the work meter. `data` has `count` zeros,
// a power of two.

#define KERNEL(name) extern "C" __global__ void name(unsigned* data, unsigned count)

#define FOREVER for (unsigned i = 0; count != 0; ++i)

__device__ unsigned scrambled(unsigned i) { return (i * 1024 + threadIdx.x) * 2654435761U >> 4; }

KERNEL(arithmetic) {
  unsigned long long x = threadIdx.x;
  FOREVER {
    x = (x ^ x >> 31) * 0x9e3779b97f4a7c15 + count;
    if (x == 1) *data = 1;
  }
}

KERNEL(scattered_reads) {
  unsigned sum = 0;
  FOREVER {
    sum += data[scrambled(i) & (count - 1)];
    if (sum == 1) *data = 1;
  }
}

KERNEL(scattered_writes) { FOREVER data[scrambled(i) & (count - 1)] = i; }

KERNEL(streaming_writes) {
  FOREVER reinterpret_cast<uint4*>(data)[(i * blockDim.x + threadIdx.x) & (count / 4 - 1)] = {i, i,
                                                                                              i, i};
}

KERNEL(racing_writes) {
  FOREVER asm volatile("st.global.u32 [%0], %1;" ::"l"(data + i % 2), "r"(i + threadIdx.x));
}

KERNEL(shared_traffic) {
  __shared__ uint4 tile[1024];
  FOREVER {
    tile[threadIdx.x] = tile[(threadIdx.x + i) % 1024];
    __syncthreads();
    if (tile[i % 1024].x == 1) *data = 1;
  }
}

KERNEL(local_traffic) {
  unsigned values[4096] = {};
  FOREVER {
    if (++values[scrambled(i) % 4096] == count) *data = 1;
  }
}

KERNEL(atomics) { FOREVER atomicAdd(&data[threadIdx.x % 4], i); }

KERNEL(barriers) { FOREVER __syncthreads(); }

KERNEL(spinning) {
  while (*static_cast<volatile unsigned*>(data) == 0) continue;
}

KERNEL(divergence) {
  FOREVER {
#pragma unroll 1
    for (unsigned j = 0; j < threadIdx.x % 32; ++j) asm volatile("");
    asm volatile("bar.warp.sync %0;" ::"r"(1U << threadIdx.x % 32));
  }
}

__device__ __noinline__ unsigned fibonacci(unsigned n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

KERNEL(calls) { data[threadIdx.x] = fibonacci(60 + threadIdx.x % 3); }

KERNEL(printing) { FOREVER printf("%u %f\n", i, 1.0 / i); }

KERNEL(empty) {}

KERNEL(large_shared) {
  __shared__ unsigned tile[12000];
  tile[count % 12000] = threadIdx.x;
  if (tile[count % 11999] == 1) *data = 1;
}

/// Run as host code.
extern "C" __device__ void host_code() {
  unsigned values[64] = {};
  for (unsigned i = 0;; ++i) values[i % 64] += fibonacci(i % 5);
}
