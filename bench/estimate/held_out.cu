// Memory-bound kernels that only judge the estimate. Nothing in it may be tuned on these.

#include "common.cuh"

KERNEL(saxpy) {
  const int i = x_index();
  if (i < m * n) c[i] = 2 * a[i] + c[i];
}

KERNEL(relu_float4) {
  const int i = x_index();
  if (i >= m * n / 4) return;
  const float4 v = reinterpret_cast<const float4*>(a)[i];
  reinterpret_cast<float4*>(c)[i] = {fmaxf(v.x, 0), fmaxf(v.y, 0), fmaxf(v.z, 0), fmaxf(v.w, 0)};
}

KERNEL(add_grid_stride) {
  for (int i = x_index(); i < m * n; i += gridDim.x * blockDim.x) c[i] = a[i] + b[i];
}

KERNEL(add_bias) {
  const int i = y_index(), j = x_index();
  if (i < m && j < n) c[i * n + j] = a[i * n + j] + b[j];
}

KERNEL(add_x_over_rows) {
  const int i = x_index(), j = y_index();
  if (i < m && j < n) c[i * n + j] = a[i * n + j] + b[i * n + j];
}

KERNEL(reverse) {
  const int i = x_index();
  if (i < m * n) c[i] = a[m * n - 1 - i];
}

KERNEL(transpose_naive) {
  const int i = y_index(), j = x_index();
  if (i < m && j < n) c[j * m + i] = a[i * n + j];
}

KERNEL(transpose_tiled) {
  __shared__ float tile[32][33];
  const int left = blockIdx.x * 32, top = blockIdx.y * 32;
  for (int row = threadIdx.y; row < 32; row += 8)
    tile[row][threadIdx.x] = a[(top + row) * n + left + threadIdx.x];
  __syncthreads();
  for (int row = threadIdx.y; row < 32; row += 8)
    c[(left + row) * m + top + threadIdx.x] = tile[threadIdx.x][row];
}

KERNEL(jacobi) {
  const int i = y_index(), j = x_index(), at = i * n + j;
  if (i > 0 && j > 0 && i < m - 1 && j < n - 1)
    c[at] = 0.25f * (a[at - 1] + a[at + 1] + a[at - n] + a[at + n]);
}

KERNEL(max_pool) {
  const int i = y_index(), j = x_index(), at = 2 * i * n + 2 * j;
  if (i < m / 2 && j < n / 2)
    c[i * (n / 2) + j] = fmaxf(fmaxf(a[at], a[at + 1]), fmaxf(a[at + n], a[at + n + 1]));
}

KERNEL(rgb_to_grey) {
  const int i = x_index();
  if (i < m * n / 3) c[i] = 0.3f * a[3 * i] + 0.6f * a[3 * i + 1] + 0.1f * a[3 * i + 2];
}

KERNEL(invert_bytes) {
  const int i = x_index();
  if (i < m * n) reinterpret_cast<char*>(c)[i] = ~reinterpret_cast<const char*>(a)[i];
}

KERNEL(interleave) {
  const int i = x_index();
  if (i >= m * n / 2) return;
  c[2 * i] = a[i];
  c[2 * i + 1] = b[i];
}

KERNEL(dot_by_shuffles) {
  float sum = 0;
  for (int i = x_index(); i < m * n; i += gridDim.x * blockDim.x) sum += a[i] * b[i];
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) atomicAdd(c, sum);
}

KERNEL(matvec_warp_per_row) {
  const int row = x_index() / 32;
  float sum = 0;
  for (int j = threadIdx.x % 32; j < n; j += 32) sum += a[row * n + j] * b[j];
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) c[row] = sum;
}

KERNEL(matvec_thread_per_row) {
  const int row = x_index();
  float sum = 0;
  for (int j = 0; j < n; ++j) sum += a[row * n + j] * b[j];
  c[row] = sum;
}

KERNEL(rms_norm) {
  __shared__ float sums[32];
  const float* row = a + blockIdx.x * n;
  float sum = 0;
  for (int j = threadIdx.x; j < n; j += blockDim.x) sum += row[j] * row[j];
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
  __syncthreads();
  const int lane = threadIdx.x % 32;
  const float scale = rsqrtf(warp_sum(lane < blockDim.x / 32 ? sums[lane] : 0) / n);
  for (int j = threadIdx.x; j < n; j += blockDim.x) c[blockIdx.x * n + j] = row[j] * scale * b[j];
}

KERNEL(embedding) {
  const int row = static_cast<int>(b[blockIdx.x] * m);
  for (int j = threadIdx.x; j < n; j += blockDim.x) c[blockIdx.x * n + j] = a[row * n + j];
}

KERNEL(lower_triangle) {
  const int i = y_index(), j = x_index();
  if (i < m && j <= i) c[i * n + j] = a[i * n + j] - b[i * n + j];
}

KERNEL(scatter_randomly) {
  const int i = x_index();
  c[static_cast<int>(b[i] * (m * n))] = a[i];
}

KERNEL(histogram_in_shared) {
  __shared__ unsigned bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = x_index(); i < m * n; i += gridDim.x * blockDim.x)
    atomicAdd(bins + static_cast<int>(a[i] * 256), 1);
  __syncthreads();
  atomicAdd(reinterpret_cast<unsigned*>(c) + threadIdx.x, bins[threadIdx.x]);
}

KERNEL(eight_in_a_row) {
  const int first = 8 * x_index();
  for (int i = first; i < first + 8 && i < m * n; ++i) c[i] = a[i] - b[i];
}
