// Four elements for each thread, in one 16-byte access. The last few are done one at a time.
__device__ float apply(float x) { return fmaxf(x, 0.0f); }

__global__ void relu(const float* __restrict__ input, float* __restrict__ output, int N) {
  int first = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (first + 4 <= N) {
    float4 x = *reinterpret_cast<const float4*>(input + first);
    *reinterpret_cast<float4*>(output + first) =
        make_float4(apply(x.x), apply(x.y), apply(x.z), apply(x.w));
  } else {
    for (int i = first; i < N; ++i) output[i] = apply(input[i]);
  }
}

extern "C" void solve(const float* input, float* output, int N) {
  relu<<<(N + 1023) / 1024, 256>>>(input, output, N);
}
