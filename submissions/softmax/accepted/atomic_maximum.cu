// CUDA has no atomicMax for floats, so this builds one from compare-and-swap. Any other update of
// one word can be made atomic in the same way.
#include <math.h>

constexpr int threads = 256;

// The swap fails if another thread has changed the word since it was seen, and is then tried again
// from the new value. Bits are compared, and not floats, because a NaN never equals itself.
__device__ void raise_to(float* largest, float value) {
  int* word = reinterpret_cast<int*>(largest);
  int seen = atomicAdd(word, 0), expected;
  do {
    expected = seen;
    int wanted = __float_as_int(fmaxf(__int_as_float(expected), value));
    if (wanted == expected) return;
    seen = atomicCAS(word, expected, wanted);
  } while (seen != expected);
}

__global__ void find_largest(const float* input, float* largest, int N) {
  float own = -INFINITY;
  for (int i = blockIdx.x * threads + threadIdx.x; i < N; i += gridDim.x * threads) {
    own = fmaxf(own, input[i]);
  }
  for (int lanes = 16; lanes > 0; lanes /= 2) {
    own = fmaxf(own, __shfl_xor_sync(0xffffffff, own, lanes));
  }
  if (threadIdx.x % 32 == 0) raise_to(largest, own);
}

__global__ void add_exponentials(const float* input, const float* largest, float* total, int N) {
  float own = 0;
  for (int i = blockIdx.x * threads + threadIdx.x; i < N; i += gridDim.x * threads) {
    own += expf(input[i] - *largest);
  }
  for (int lanes = 16; lanes > 0; lanes /= 2) own += __shfl_xor_sync(0xffffffff, own, lanes);
  if (threadIdx.x % 32 == 0) atomicAdd(total, own);
}

__global__ void normalise(const float* input, float* output, const float* largest,
                          const float* total, int N) {
  int i = blockIdx.x * threads + threadIdx.x;
  if (i < N) output[i] = expf(input[i] - *largest) / *total;
}

extern "C" void solve(const float* input, float* output, int N) {
  float *largest, *total;
  cudaMalloc(&largest, sizeof(float));
  cudaMalloc(&total, sizeof(float));
  // Bytes of 0xff make a NaN, and fmaxf prefers any number to that.
  cudaMemset(largest, 0xff, sizeof(float));
  cudaMemset(total, 0, sizeof(float));
  int blocks = (N + threads - 1) / threads;
  find_largest<<<min(blocks, 256), threads>>>(input, largest, N);
  add_exponentials<<<min(blocks, 256), threads>>>(input, largest, total, N);
  normalise<<<blocks, threads>>>(input, output, largest, total, N);
  cudaFree(total);
  cudaFree(largest);
}
