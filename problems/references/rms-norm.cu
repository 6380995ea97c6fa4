// A block takes one row, in double precision. There is a `solve` for each signature.
constexpr int most_threads = 1024;

/// `gammas` may be null.
__global__ void rms_norm(const float* input, const float* gammas, double gamma, double beta,
                         float* output, size_t N, double eps) {
  __shared__ double squares[most_threads];
  input += blockIdx.x * N;
  output += blockIdx.x * N;
  double own = 0;
  for (size_t j = threadIdx.x; j < N; j += blockDim.x) own += double(input[j]) * input[j];
  squares[threadIdx.x] = own;
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) squares[threadIdx.x] += squares[threadIdx.x + half];
  }
  __syncthreads();
  const double factor = gamma / sqrt(squares[0] / N + eps);
  for (size_t j = threadIdx.x; j < N; j += blockDim.x) {
    output[j] = factor * input[j] * (gammas != nullptr ? gammas[j] : 1) + beta;
  }
}

static int threads_for(int N) { return N > 4096 ? most_threads : 32; }

void solve(const float* input, const float* gamma, float* output, int M, int N, float eps) {
  rms_norm<<<M, threads_for(N)>>>(input, gamma, 1, 0, output, N, eps);
}

void solve(const float* input, float gamma, float beta, float* output, int N, float eps) {
  rms_norm<<<1, threads_for(N)>>>(input, nullptr, gamma, beta, output, N, eps);
}

void solve(const float* input, float* output, int M, int N) {
  rms_norm<<<M, threads_for(N)>>>(input, nullptr, 1, 0, output, N, 1e-5);
}
