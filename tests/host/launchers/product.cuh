#pragma once

#include <cuda_runtime.h>

__global__ void product(const float* A, const float* B, float* C, int count) {
  int n = blockIdx.x * blockDim.x + threadIdx.x;
  if (n < count) C[n] = A[n] * B[n];
}

inline void multiply(const float* A, const float* B, float* C, int count) {
  product<<<(count + 127) / 128, 128>>>(A, B, C, count);
}

#define REQUIRE(...) \
  if (!(__VA_ARGS__)) exit(1)
