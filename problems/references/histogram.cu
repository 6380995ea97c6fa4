// One pass over the input, where an expression would take one for each bin.
constexpr int threads = 256;

template <class T>
__global__ void tally(const T* input, T* histogram, int N, int num_bins) {
  const long long n = static_cast<long long>(blockIdx.x) * threads + threadIdx.x;
  if (n >= N) return;
  const T value = input[n];
  if (value >= 0 && value < num_bins && value == int(value)) atomicAdd(&histogram[int(value)], 1);
}

void solve(const int* input, int* histogram, int N, int num_bins) {
  tally<<<N / threads + 1, threads>>>(input, histogram, N, num_bins);
}

void solve(const float* input, float* histogram, int N, int num_bins, int height, int width) {
  tally<<<N / threads + 1, threads>>>(input, histogram, N, num_bins);
}
