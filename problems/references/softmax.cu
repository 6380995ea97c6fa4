// A block takes one line of `length` elements that lie `step` apart, in double precision.
constexpr int most_threads = 1024;

template <bool is_maximum>
__device__ double combine(double value) {
  __shared__ double values[most_threads];
  values[threadIdx.x] = value;
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) {
      const double other = values[threadIdx.x + half];
      values[threadIdx.x] = value = is_maximum ? fmax(value, other) : value + other;
    }
  }
  __syncthreads();
  return values[0];
}

__global__ void softmax(const float* input, float* output, size_t length, size_t step) {
  const size_t first = blockIdx.x / step * step * length + blockIdx.x % step;
  input += first;
  output += first;
  double largest = -INFINITY;
  for (size_t n = threadIdx.x; n < length; n += blockDim.x) {
    largest = fmax(largest, double(input[n * step]));
  }
  largest = combine<true>(largest);
  double total = 0;
  for (size_t n = threadIdx.x; n < length; n += blockDim.x) total += exp(input[n * step] - largest);
  total = combine<false>(total);
  for (size_t n = threadIdx.x; n < length; n += blockDim.x) {
    output[n * step] = exp(input[n * step] - largest) / total;
  }
}

static void launch(const float* input, float* output, int N, int length, int step) {
  const int threads = length > 4096 ? most_threads : 32;
  softmax<<<N / length, threads>>>(input, output, length, step);
}

void solve(const float* input, float* output, int N) { launch(input, output, N, N, 1); }

void solve(const float* input, float* output, int N, int length, int step, int dim, int ndim,
           int D0, int D1, int D2, const size_t* shape) {
  launch(input, output, N, length, step);
}
