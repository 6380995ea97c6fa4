// A warp takes one row, in double precision.
__device__ double warp_total(double value) {
  for (int lanes = 16; lanes > 0; lanes /= 2) value += __shfl_xor_sync(0xffffffff, value, lanes);
  return value;
}

__global__ void layer_norm(const float* input, const float* gamma, const float* beta, float* output,
                           size_t N, double eps) {
  input += blockIdx.x * N;
  output += blockIdx.x * N;
  double total = 0;
  for (size_t j = threadIdx.x; j < N; j += 32) total += input[j];
  const double mean = warp_total(total) / N;
  double squares = 0;
  for (size_t j = threadIdx.x; j < N; j += 32) squares += (input[j] - mean) * (input[j] - mean);
  const double factor = 1 / sqrt(warp_total(squares) / N + eps);
  for (size_t j = threadIdx.x; j < N; j += 32) {
    output[j] = gamma[j] * (input[j] - mean) * factor + beta[j];
  }
}

void solve(const float* input, const float* gamma, const float* beta, float* output, int M, int N,
           float eps) {
  layer_norm<<<M, 32>>>(input, gamma, beta, output, N, eps);
}
