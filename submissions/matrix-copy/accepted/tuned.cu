// Four elements for each thread, in one 16-byte access. The last few are done one at a time.
__global__ void copy(const float* __restrict__ A, float* __restrict__ B, int count) {
  int first = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (first + 4 <= count) {
    *reinterpret_cast<float4*>(B + first) = *reinterpret_cast<const float4*>(A + first);
  } else {
    for (int i = first; i < count; ++i) B[i] = A[i];
  }
}

extern "C" void solve(const float* A, float* B, int N) {
  copy<<<(N * N + 1023) / 1024, 256>>>(A, B, N * N);
}
