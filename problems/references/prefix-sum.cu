// Each thread scans one run of the input in double precision, starting from the earlier runs'
// total.
constexpr int run_length = 1024;

__global__ void add_up_runs(const float* input, double* totals, int N) {
  const long long run = blockIdx.x * blockDim.x + threadIdx.x;
  const long long first = run * run_length;
  if (first >= N) return;
  double total = 0;
  for (long long n = first; n < N && n < first + run_length; ++n) total += input[n];
  totals[run] = total;
}

__global__ void scan_runs(const float* input, const double* totals, float* output, int N) {
  const long long run = blockIdx.x * blockDim.x + threadIdx.x;
  const long long first = run * run_length;
  if (first >= N) return;
  double total = 0;
  for (int earlier = 0; earlier < run; ++earlier) total += totals[earlier];
  for (long long n = first; n < N && n < first + run_length; ++n) output[n] = total += input[n];
}

void solve(const float* input, float* output, int N) {
  const int runs = N / run_length + 1;
  double* totals;
  cudaMalloc(&totals, runs * sizeof(double));
  add_up_runs<<<(runs + 31) / 32, 32>>>(input, totals, N);
  scan_runs<<<(runs + 31) / 32, 32>>>(input, totals, output, N);
  cudaFree(totals);
}
