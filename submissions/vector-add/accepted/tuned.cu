// Four elements for each thread, in one 16-byte access. The last few are done one at a time.
__global__ void vector_add(const float* __restrict__ A, const float* __restrict__ B,
                           float* __restrict__ C, int N) {
  int first = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (first + 4 <= N) {
    float4 a = *reinterpret_cast<const float4*>(A + first);
    float4 b = *reinterpret_cast<const float4*>(B + first);
    *reinterpret_cast<float4*>(C + first) = make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
  } else {
    for (int i = first; i < N; ++i) C[i] = A[i] + B[i];
  }
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
  vector_add<<<(N + 1023) / 1024, 256>>>(A, B, C, N);
}
