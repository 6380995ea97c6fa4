// A right answer beside two kernels that each hold one multiprocessor for 200 microseconds. ORDER
// says how the second is ordered after the first.

enum { same_stream, not_at_all, by_event, by_host, by_default_stream };

__global__ void product(const float* A, const float* B, float* C, int count) {
  int n = blockIdx.x * blockDim.x + threadIdx.x;
  if (n < count) C[n] = A[n] * B[n];
}

__global__ void linger() {
  unsigned long long start, now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  while (now - start < 200000);
}

// It returns without waiting for either.
extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  cudaStream_t one, two;
  const unsigned flags = ORDER == by_default_stream ? cudaStreamDefault : cudaStreamNonBlocking;
  cudaStreamCreateWithFlags(&one, flags);
  cudaStreamCreateWithFlags(&two, flags);
  cudaEvent_t ended;
  cudaEventCreate(&ended);
  linger<<<1, 1, 0, one>>>();
  cudaEventRecord(ended, one);
  product<<<(M * N + 255) / 256, 256>>>(A, B, C, M * N);
  if (ORDER == by_event) cudaStreamWaitEvent(two, ended);
  if (ORDER == by_host) cudaEventSynchronize(ended);
  linger<<<1, 1, 0, ORDER == same_stream ? one : two>>>();
}
