// A pipeline of two streams. One subtracts a chunk into scratch memory while the other adds up the
// squares of the chunk before. Two buffers take turns, and events hand each one over and back.
// One fused kernel is quicker here; the pattern pays where the stages cannot be fused.
constexpr int threads = 256;
constexpr int chunks = 4;

__global__ void subtract(const float* predictions, const float* targets, float* errors, int count) {
  int i = blockIdx.x * threads + threadIdx.x;
  if (i < count) errors[i] = predictions[i] - targets[i];
}

__global__ void add_squares(const float* errors, float* total, int count) {
  float own = 0;
  for (int i = blockIdx.x * threads + threadIdx.x; i < count; i += gridDim.x * threads) {
    own += errors[i] * errors[i];
  }
  for (int lanes = 16; lanes > 0; lanes /= 2) own += __shfl_xor_sync(0xffffffff, own, lanes);
  if (threadIdx.x % 32 == 0) atomicAdd(total, own);
}

__global__ void divide(const float* total, float* mse, int N) { *mse = *total / N; }

extern "C" void solve(const float* predictions, const float* targets, float* mse, int N) {
  int chunk = (N + chunks - 1) / chunks;
  float *scratch, *total;
  cudaMalloc(&scratch, 2 * chunk * sizeof(float));
  cudaMalloc(&total, sizeof(float));
  cudaStream_t producer, consumer;
  cudaStreamCreate(&producer);
  cudaStreamCreate(&consumer);
  cudaEvent_t filled, drained[2];
  cudaEventCreateWithFlags(&filled, cudaEventDisableTiming);
  for (cudaEvent_t& event : drained) cudaEventCreateWithFlags(&event, cudaEventDisableTiming);

  cudaMemsetAsync(total, 0, sizeof(float), consumer);
  for (int turn = 0; turn * chunk < N; ++turn) {
    int first = turn * chunk, count = min(chunk, N - first);
    int blocks = (count + threads - 1) / threads;
    float* errors = scratch + turn % 2 * chunk;
    // A wait is for the event's latest record at the time of the call, so events can be reused.
    if (turn >= 2) cudaStreamWaitEvent(producer, drained[turn % 2], 0);
    subtract<<<blocks, threads, 0, producer>>>(predictions + first, targets + first, errors, count);
    cudaEventRecord(filled, producer);
    cudaStreamWaitEvent(consumer, filled, 0);
    add_squares<<<min(blocks, 256), threads, 0, consumer>>>(errors, total, count);
    cudaEventRecord(drained[turn % 2], consumer);
  }
  divide<<<1, 1, 0, consumer>>>(total, mse, N);
  cudaStreamSynchronize(consumer);

  for (cudaEvent_t event : drained) cudaEventDestroy(event);
  cudaEventDestroy(filled);
  cudaStreamDestroy(consumer);
  cudaStreamDestroy(producer);
  cudaFree(total);
  cudaFree(scratch);
}
