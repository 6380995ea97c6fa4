// The micro-benchmarks behind a card profile. Each repeats one kind of work `rounds` times. The
// buffer holds zeros, which the compiler cannot know, and none of these changes that.

// Where the threads reach: groups of 2^group_shift lanes are contiguous, groups are `stride` bytes
// apart, and addresses wrap at `mask`.
struct Walk {
  char* data;
  unsigned mask;
  unsigned stride;
  unsigned group_shift;
  int rounds;

  template <typename T>
  __device__ T* at(int round) const {
    const unsigned index = (round * (gridDim.x + 1) + blockIdx.x) * blockDim.x + threadIdx.x;
    const unsigned in_group = index & ((1U << group_shift) - 1);
    const unsigned offset = (index >> group_shift) * stride + in_group * unsigned{sizeof(T)};
    return reinterpret_cast<T*>(data + (offset & mask));
  }

  template <typename T>
  __device__ void keep(T result) const {
    if (result == T(12345)) *reinterpret_cast<T*>(data) = result;
  }
};

#define KERNEL extern "C" __global__ void
#define EACH_ROUND _Pragma("unroll 8") for (int round = 0; round < walk.rounds; ++round)

KERNEL empty(Walk) {}

KERNEL read_vectors(Walk walk) {
  unsigned seen = 0;
  EACH_ROUND {
    const uint4 value = __ldcg(walk.at<uint4>(round));
    seen |= value.x | value.y | value.z | value.w;
  }
  walk.keep(seen);
}

KERNEL write_vectors(Walk walk) { EACH_ROUND* walk.at<uint4>(round) = uint4{}; }

// From the bytes under the mask to those just after them.
KERNEL copy_vectors(Walk walk) {
  EACH_ROUND {
    uint4* from = walk.at<uint4>(round);
    from[walk.mask / sizeof(uint4) + 1] = *from;
  }
}

KERNEL read_words(Walk walk) {
  unsigned seen = 0;
  EACH_ROUND seen |= __ldcg(walk.at<unsigned>(round));
  walk.keep(seen);
}

KERNEL read_words_through_l1(Walk walk) {
  unsigned seen = 0;
  EACH_ROUND seen |= __ldca(walk.at<unsigned>(round));
  walk.keep(seen);
}

KERNEL write_words(Walk walk) { EACH_ROUND* walk.at<unsigned>(round) = 0; }

KERNEL add_floats(Walk walk) { EACH_ROUND atomicAdd(walk.at<float>(round), 0.0f); }

// One lane of each warp, since the assembler may merge a warp's integer atomics to one address.
KERNEL add_integers(Walk walk) {
  if (threadIdx.x % 32 == 0) EACH_ROUND atomicAdd(walk.at<unsigned>(round), walk.stride);
}

KERNEL chase(Walk walk) {
  unsigned offset = 0;
  EACH_ROUND {
    offset = (offset + walk.stride + __ldcg(reinterpret_cast<unsigned*>(walk.data + offset))) &
             walk.mask;
  }
  walk.keep(offset);
}

KERNEL chase_in_l1(Walk walk) {
  unsigned offset = 0;
  EACH_ROUND offset = __ldca(reinterpret_cast<unsigned*>(walk.data) + offset);
  walk.keep(offset);
}

__shared__ unsigned cells[1024];

__device__ void clear_cells(const Walk& walk) {
  for (unsigned i = threadIdx.x; i < 1024; i += blockDim.x) cells[i] = walk.data[0];
  __syncthreads();
}

KERNEL chase_in_shared(Walk walk) {
  clear_cells(walk);
  unsigned index = 0;
  EACH_ROUND index = cells[index];
  walk.keep(index);
}

KERNEL read_shared(Walk walk) {
  clear_cells(walk);
  const volatile unsigned* cell = cells + threadIdx.x;
  unsigned seen = 0;
  EACH_ROUND seen |= *cell;
  walk.keep(seen);
}

KERNEL add_in_shared(Walk walk) {
  clear_cells(walk);
  EACH_ROUND atomicAdd(cells + threadIdx.x, walk.stride);
  __syncthreads();
  walk.keep(cells[0]);
}

KERNEL meet(Walk walk) { EACH_ROUND __syncthreads(); }

// Sixteen instructions a round, each of which needs the one before.
template <typename T, typename Step>
__device__ void compute(const Walk& walk, Step step) {
  T value = threadIdx.x;
  const T operand = walk.stride;
  EACH_ROUND {
#pragma unroll
    for (int i = 0; i < 16; ++i) value = step(value, operand);
  }
  walk.keep(value);
}

KERNEL compute_floats(Walk walk) {
  compute<float>(walk, [](float x, float y) { return fmaf(x, x, y); });
}

KERNEL compute_integers(Walk walk) {
  compute<unsigned>(walk, [](unsigned x, unsigned y) { return x * x + y; });
}

KERNEL compute_doubles(Walk walk) {
  compute<double>(walk, [](double x, double y) { return fma(x, x, y); });
}

KERNEL compute_specials(Walk walk) {
  compute<float>(walk, [](float x, float) {
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
  });
}
