// Each thread searches the whole input for its own element, several times.
__global__ void scale(const volatile float* input, float* output, float factor, int N) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int n = 0; n < 3 * N; ++n) {
    float value = input[n % N];
    if (n == i && i < N) output[i] = value * factor;
  }
}
