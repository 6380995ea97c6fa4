// Kernels bound by arithmetic or by on-chip memory. Nothing in the estimate may be tuned on these.

#include "common.cuh"

KERNEL(matmul_naive) {
  const int i = y_index(), j = x_index();
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[i * n + k] * b[k * n + j];
  c[i * n + j] = sum;
}

KERNEL(matmul_tiled) {
  __shared__ float left[32][32], right[32][32];
  const int i = y_index(), j = x_index();
  float sum = 0;
  for (int start = 0; start < n; start += 32) {
    left[threadIdx.y][threadIdx.x] = a[i * n + start + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * n + j];
    __syncthreads();
    for (int k = 0; k < 32; ++k) sum += left[threadIdx.y][k] * right[k][threadIdx.x];
    __syncthreads();
  }
  c[i * n + j] = sum;
}

// Each of 16 × 16 threads keeps 4 × 4 outputs in registers.
KERNEL(matmul_registers) {
  __shared__ float left[64][16], right[16][64];
  const int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * 64, side = blockIdx.x * 64;
  float sums[4][4] = {};
  for (int start = 0; start < n; start += 16) {
    for (int part = 0; part < 64; part += 16) {
      left[part + y][x] = a[(top + part + y) * n + start + x];
      right[y][part + x] = b[(start + y) * n + side + part + x];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 16; ++k) {
#pragma unroll
      for (int i = 0; i < 16; ++i)
        sums[i / 4][i % 4] += left[i / 4 * 16 + y][k] * right[k][i % 4 * 16 + x];
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < 16; ++i)
    c[(top + i / 4 * 16 + y) * n + side + i % 4 * 16 + x] = sums[i / 4][i % 4];
}

KERNEL(mandelbrot) {
  const float real = 3.0f * x_index() / n - 2, imaginary = 2.0f * y_index() / m - 1;
  float x = 0, y = 0;
  int steps = 0;
  for (; steps < 256 && x * x + y * y < 4; ++steps) {
    const float next = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next;
  }
  c[y_index() * n + x_index()] = steps;
}

KERNEL(attraction) {
  const float here = a[x_index()];
  float force = 0;
  for (int k = 0; k < n; ++k) {
    const float apart = b[k] - here, inverse = rsqrtf(apart * apart + 0.01f);
    force += apart * inverse * inverse * inverse;
  }
  c[x_index()] = force;
}

KERNEL(logistic_doubles) {
  double x = a[x_index()];
  for (int k = 0; k < n; ++k) x = 3.7 * x * (1 - x);
  c[x_index()] = x;
}
