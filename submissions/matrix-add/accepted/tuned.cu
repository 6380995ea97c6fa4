// Four elements for each thread, in one 16-byte access. The last few are done one at a time.
#include <cuda_runtime.h>

__global__ void matrix_add(const float* __restrict__ A, const float* __restrict__ B,
                           float* __restrict__ C, size_t count) {
  size_t first = 4 * (size_t(blockIdx.x) * blockDim.x + threadIdx.x);
  if (first + 4 <= count) {
    float4 a = *reinterpret_cast<const float4*>(A + first);
    float4 b = *reinterpret_cast<const float4*>(B + first);
    *reinterpret_cast<float4*>(C + first) = make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
  } else {
    for (size_t n = first; n < count; ++n) C[n] = A[n] + B[n];
  }
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  size_t count = size_t(M) * N;
  matrix_add<<<(count + 1023) / 1024, 256>>>(A, B, C, count);
}
