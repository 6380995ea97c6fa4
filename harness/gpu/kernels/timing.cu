// What the GPU device runs before a timed stretch of work.

// Fills L2 with lines that no submission wants. Reading leaves them clean; a memset would leave
// them dirty, and the timed kernel would pay for writing them back.
extern "C" __global__ void sweep(uint4* lines, size_t count) {
  unsigned seen = 0;
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += stride) {
    seen |= lines[i].x;
  }
  if (seen != 0) lines->y = seen;
}

__device__ unsigned long long nanoseconds() {
  unsigned long long now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

// Holds the stream until the host opens the gate, or runs out of patience.
extern "C" __global__ void gate(const volatile unsigned* opened, unsigned ticket,
                                unsigned long long patience_ns) {
  const unsigned long long start = nanoseconds();
  while (*opened != ticket && nanoseconds() - start < patience_ns) continue;
}
