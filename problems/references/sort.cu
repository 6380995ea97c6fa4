// A merge sort in which each element finds its own place. There is a `solve` for each signature.

/// Merges each pair of sorted runs. Of equal elements, those of the left run go first.
template <class T>
__global__ void merge_runs(const T* from, T* to, long long N, long long run) {
  const long long i = blockIdx.x * 256LL + threadIdx.x;
  if (i >= N) return;
  const bool is_left = (i & run) == 0;
  const long long other = min((i & -run) ^ run, N);
  long long low = other;
  long long high = min(other + run, N);
  while (low < high) {
    const long long middle = (low + high) / 2;
    if (is_left ? from[middle] < from[i] : from[middle] <= from[i]) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  to[(i & ~run) + low - other] = from[i];
}

template <class T>
void merge_sort(T* data, int N) {
  T* merged;
  cudaMalloc(&merged, N * sizeof(T));
  for (long long run = 1; run < N; run *= 2) {
    merge_runs<<<N / 256 + 1, 256>>>(data, merged, N, run);
    cudaMemcpy(data, merged, N * sizeof(T), cudaMemcpyDeviceToDevice);
  }
  cudaFree(merged);
}

void solve(float* data, int N) { merge_sort(data, N); }

void solve(const int* input, int* output, int N) {
  cudaMemcpy(output, input, N * sizeof(int), cudaMemcpyDeviceToDevice);
  merge_sort(output, N);
}
