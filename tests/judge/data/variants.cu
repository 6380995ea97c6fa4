// A Hadamard kernel with flaws that -D turns on.
#include <stdio.h>

#ifndef WRONG_FROM_ROW
#define WRONG_FROM_ROW M
#endif
#ifndef SIZE
#define SIZE int
#endif

__global__ void hadamard(const float* A, const float* B, float* C, SIZE M, SIZE N) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i >= M || j >= N) return;
#ifdef PRINT
  if (i + j == 0) printf("first %f\n", A[0]);
#endif
#ifdef STRAY_AT_ROWS
  if (M == STRAY_AT_ROWS) C[1 << 22] = 0;
#endif
#ifdef RACE
  C[0] = i;
#endif
  C[i * N + j] = i < WRONG_FROM_ROW ? A[i * N + j] * B[i * N + j] : 7;
}

#ifdef SECOND_KERNEL
__global__ void zeros(const float*, const float*, float* C, int, int) { *C = 0; }
#endif
