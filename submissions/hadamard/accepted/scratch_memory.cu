// Allocates, sets, copies, reads back and frees, and checks each call.
#include <cuda_runtime.h>
#include <stdio.h>

#define CHECK(call)                                                      \
  do {                                                                   \
    cudaError_t error = (call);                                          \
    if (error != cudaSuccess) {                                          \
      fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(error));     \
      exit(EXIT_FAILURE);                                                \
    }                                                                    \
  } while (0)

__constant__ int count;

static __global__ void add_product(const float* A, const float* B, float* sum) {
  int n = blockIdx.x * blockDim.x + threadIdx.x;
  if (n < count) sum[n] += A[n] * B[n];
}

void solve(const float* A, const float* B, float* C, int M, int N) {
  int elements = M * N;
  size_t bytes = elements * sizeof(float);
  float* sum;
  CHECK(cudaMalloc(&sum, bytes));
  CHECK(cudaMemset(sum, 0, bytes));
  CHECK(cudaMemcpyToSymbol(count, &elements, sizeof elements));
  add_product<<<ceil(elements / 256.0), 256>>>(A, B, sum);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(C, sum, bytes, cudaMemcpyDeviceToDevice));

  float first;
  CHECK(cudaMemcpy(&first, C, sizeof first, cudaMemcpyDeviceToHost));
  if (isnan(first)) exit(EXIT_FAILURE);
  CHECK(cudaFree(sum));
}
