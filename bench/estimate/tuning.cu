// The kernels that the estimate's form and constants were chosen on.

#include "common.cuh"

KERNEL(copy) {
  const int i = x_index();
  if (i < m * n) c[i] = a[i];
}

KERNEL(set) {
  const int i = x_index();
  if (i < m * n) c[i] = 1;
}

KERNEL(copy_2d) {
  const int i = y_index(), j = x_index();
  if (i < m && j < n) c[i * n + j] = a[i * n + j];
}

KERNEL(set_2d) {
  const int i = y_index(), j = x_index();
  if (i < m && j < n) c[i * n + j] = 1;
}

KERNEL(search_2d) {
  const int i = y_index(), j = x_index();
  if (i < m && j < n && a[i * n + j] == b[i * n + j] + 2) c[0] = 1;
}

KERNEL(mean_float2) {
  const int i = x_index();
  if (i >= m * n / 2) return;
  const float2 x = reinterpret_cast<const float2*>(a)[i], y = reinterpret_cast<const float2*>(b)[i];
  reinterpret_cast<float2*>(c)[i] = {(x.x + y.x) / 2, (x.y + y.y) / 2};
}

KERNEL(copy_looping) {
  for (int i = x_index(); i < m * n; i += gridDim.x * blockDim.x) c[i] = a[i];
}

// These two touch one element in each row.
KERNEL(read_column) {
  const int i = x_index();
  if (i < m) c[i] = a[i * n];
}

KERNEL(write_column) {
  const int i = x_index();
  if (i < m) c[i * n] = a[i];
}

KERNEL(gather) {
  const int i = x_index();
  c[i] = a[static_cast<int>(b[i] * n)];
}

KERNEL(column_sums) {
  const int j = x_index();
  float sum = 0;
  for (int i = 0; i < m; ++i) sum += a[i * n + j];
  c[j] = sum;
}

KERNEL(running_sums) {
  const int i = x_index();
  float sum = 0;
  for (int j = 0; j < n; ++j) c[i * n + j] = sum += a[i * n + j];
}

KERNEL(smooth) {
  const int i = x_index();
  if (i + 6 >= m * n) return;
  float sum = 0;
  for (int k = 0; k < 7; ++k) sum += a[i + k] * b[k];
  c[i] = sum;
}

KERNEL(tree_sum) {
  __shared__ float sums[1024];
  sums[threadIdx.x] = a[x_index()];
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step) sums[threadIdx.x] += sums[threadIdx.x + step];
  }
  if (threadIdx.x == 0) c[blockIdx.x] = sums[0];
}

KERNEL(flip_tiles) {
  __shared__ float tile[32][32];
  const int at = y_index() * n + x_index();
  tile[threadIdx.y][threadIdx.x] = a[at];
  __syncthreads();
  c[at] = tile[threadIdx.x][threadIdx.y];
}

KERNEL(centre_rows) {
  const int row = x_index() / 32;
  float sum = 0;
  for (int j = threadIdx.x % 32; j < n; j += 32) sum += a[row * n + j];
  const float mean = warp_sum(sum) / n;
  for (int j = threadIdx.x % 32; j < n; j += 32) c[row * n + j] = a[row * n + j] - mean;
}

KERNEL(count_into_bins) {
  atomicAdd(reinterpret_cast<int*>(c) + static_cast<int>(a[x_index()] * n), 1);
}

KERNEL(sum_atomically) { atomicAdd(c, a[x_index()]); }

KERNEL(count_atomically) {
  if (a[x_index()] < 0.5f) atomicAdd(reinterpret_cast<int*>(c), 1);
}

KERNEL(sum_in_shared) {
  __shared__ float sum;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  atomicAdd(&sum, a[x_index()]);
  __syncthreads();
  if (threadIdx.x == 0) c[blockIdx.x] = sum;
}

KERNEL(roll_rows) {
  const int i = x_index();
  c[i] = a[i / n * n + (i % n + m) % n];
}

KERNEL(iterate_roots) {
  float x = a[x_index()];
  for (int k = 0; k < n; ++k) x = sqrtf(x + 1) / (x + 2);
  c[x_index()] = x;
}
