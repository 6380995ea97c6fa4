// A sum in two stages. Each macro can be given a value that only a large case shows to be wrong.
#ifndef MOST_BLOCKS
#define MOST_BLOCKS (1 << 30)
#endif
#ifndef INDEX
#define INDEX int
#endif
#ifndef ROOM
#define ROOM blocks
#endif

constexpr int threads = 256;

__device__ __forceinline__ void add_up(int own, int* to) {
  __shared__ int values[threads];
  const int t = threadIdx.x;
  values[t] = own;
  for (int half = threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) values[t] += values[t + half];
  }
  if (t == 0) to[blockIdx.x] = values[0];
}

__global__ void first(const int* input, int* parts, int n) {
  const INDEX i = blockIdx.x * threads + threadIdx.x;
  add_up(i < n ? input[i] : 0, parts);  // first stage
}

__global__ void second(const int* parts, int* total, int count) {
#ifdef NO_LOOP
  const int own = threadIdx.x < count ? parts[threadIdx.x] : 0;  // second stage
#else
  int own = 0;
  for (int i = threadIdx.x; i < count; i += threads) own += parts[i];
#endif
  add_up(own, total);
}

extern "C" void solve(const int* input, int* total, int n) {
  const int blocks = min((n + threads - 1) / threads, MOST_BLOCKS);
  int* parts;
  cudaMalloc(&parts, ROOM * sizeof(int));
  first<<<blocks, threads>>>(input, parts, n);
  second<<<1, threads>>>(parts, total, blocks);
  cudaFree(parts);
}
