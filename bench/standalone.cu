// Times a Hadamard solution the way the judge does, with none of the judge's code: built by nvcc,
// on the CUDA runtime, in one process. Prints JSON.
//
//   nvcc -O3 -arch=native -include SUBMISSION [-DBARE_KERNEL] standalone.cu
//
// A launcher must not synchronise, because it is called behind the gate.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

constexpr int side = 4096;
constexpr size_t elements = size_t{side} * side;

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "standalone: %s\n", cudaGetErrorString(error));
  std::exit(1);
}

template <typename T>
T* allocate(size_t count) {
  T* memory;
  check(cudaMalloc(&memory, count * sizeof(T)));
  check(cudaMemset(memory, 0, count * sizeof(T)));
  return memory;
}

__global__ void fill(float* values, unsigned seed) {
  const unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned bits = (at + seed * 0x9e3779b9) * 0x85ebca6b;
  bits = (bits ^ (bits >> 15)) * 0xc2b2ae35;
  values[at] = (bits >> 8) * 0x1p-23f - 1;
}

__global__ void verify(const float* a, const float* b, const float* c) {
  const unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
  if (c[at] != a[at] * b[at]) __trap();
}

__global__ void sweep(uint4* lines, size_t count) {
  unsigned seen = 0;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    seen |= lines[i].x;
  }
  if (seen != 0) lines->y = seen;
}

__global__ void gate(const volatile unsigned* opened, unsigned ticket) {
  const long long start = clock64();
  while (*opened != ticket && clock64() - start < 100'000'000) continue;
}

class Stopwatch {
 public:
  Stopwatch() {
    check(cudaGetDeviceProperties(&card, 0));
    line_count_ = 2 * size_t(card.l2CacheSize) / sizeof(uint4);
    lines_ = allocate<uint4>(line_count_);
    check(cudaHostAlloc(&opened_, sizeof *opened_, cudaHostAllocMapped));
    *opened_ = 0;
    check(cudaEventCreate(&start_));
    check(cudaEventCreate(&end_));
  }

  template <typename Work>
  double microseconds(Work work) {
    check(cudaDeviceSynchronize());
    sweep<<<16 * card.multiProcessorCount, 256>>>(lines_, line_count_);
    const unsigned ticket = *opened_ + 1;
    const auto settled = std::chrono::steady_clock::now() + std::chrono::microseconds(300);
    gate<<<1, 1>>>(opened_, ticket);
    check(cudaEventRecord(start_));
    work();
    check(cudaEventRecord(end_));
    while (std::chrono::steady_clock::now() < settled) continue;
    *static_cast<volatile unsigned*>(opened_) = ticket;
    check(cudaDeviceSynchronize());
    float milliseconds;
    check(cudaEventElapsedTime(&milliseconds, start_, end_));
    return 1e3 * milliseconds;
  }

  cudaDeviceProp card;

 private:
  size_t line_count_;
  uint4* lines_;
  unsigned* opened_;
  cudaEvent_t start_, end_;
};

template <typename Sample>
double median_of(int count, Sample sample) {
  for (int warm_up = 0; warm_up < 3; ++warm_up) sample();
  std::vector<double> times(count);
  std::generate(times.begin(), times.end(), sample);
  std::sort(times.begin(), times.end());
  return times[count / 2];
}

}  // namespace

int main() {
  Stopwatch stopwatch;
  float* a = allocate<float>(elements);
  float* b = allocate<float>(elements);
  float* c = allocate<float>(elements);
  unsigned seed = 0;
  const double solution_us = median_of(101, [&] {
    fill<<<elements / 256, 256>>>(a, ++seed);
    fill<<<elements / 256, 256>>>(b, ++seed);
    check(cudaMemset(c, 0xff, elements * sizeof(float)));
    const double time = stopwatch.microseconds([&] {
#ifdef BARE_KERNEL
      hadamard<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(a, b, c, side, side);
#else
      solve(a, b, c, side, side);
#endif
    });
    verify<<<elements / 256, 256>>>(a, b, c);
    return time;
  });

  constexpr size_t copied = size_t{1} << 28;
  float* from = allocate<float>(copied);
  float* to = allocate<float>(copied);
  fill<<<copied / 256, 256>>>(from, ++seed);
  const double copy_us = median_of(21, [&] {
    return stopwatch.microseconds([&] {
      check(cudaMemcpyAsync(to, from, copied * sizeof(float), cudaMemcpyDeviceToDevice));
    });
  });
  std::printf("{\"card\": \"%s\", \"median_us\": %.3f, \"copy_gbps\": %.1f}\n", stopwatch.card.name,
              solution_us, 2.0 * copied * sizeof(float) / copy_us / 1e3);
}
