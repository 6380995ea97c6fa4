// Prints what sound and unsound runtime calls return. runtime_calls.txt holds what NVIDIA's own
// runtime printed, and scripts/gpu-check repeats that run.
#include <cuda_runtime.h>
#include <stdio.h>

#define SHOW(...)                                                                       \
  do {                                                                                  \
    __VA_ARGS__;                                                                        \
    cudaError_t error = cudaGetLastError();                                             \
    printf("%s: %d %s, %s\n", #__VA_ARGS__, (int)error, cudaGetErrorName(error),        \
           cudaGetErrorString(error));                                                  \
  } while (0)

__constant__ int table[4] = {1, 2, 3, 4};
static __device__ int counter = 7;

__global__ void nothing() {}
__global__ void __launch_bounds__(128) bounded() {}
__global__ void with_static_shared(int* out) {
  __shared__ int tile[1024];
  tile[threadIdx.x] = counter++;
  *out = ((volatile int*)tile)[0] + table[1];
}
__global__ void __maxnreg__(200) hungry(float* values, int count) {
  float held[120];
#pragma unroll
  for (int n = 0; n < 120; ++n) held[n] = count > 0 ? ((volatile float*)values)[n] : 0;
#pragma unroll
  for (int n = 0; n < 120; ++n) {
    if (count > 0) ((volatile float*)values)[n] = held[119 - n];
  }
}

extern "C" void solve(const float*, const float*, float*, int, int) {
  int host[64] = {};
  int *first, *second, *none;
  SHOW(cudaMalloc(&first, 64));
  SHOW(cudaMalloc(&second, 256));
  SHOW(cudaMalloc(&none, 0));
  printf("no bytes give null: %d\n", none == nullptr);

  SHOW(nothing<<<0, 1>>>());
  SHOW(nothing<<<1, 0>>>());
  SHOW(nothing<<<1, 1025>>>());
  SHOW(nothing<<<1, dim3(64, 64)>>>());
  SHOW(nothing<<<1, dim3(1, 1, 65)>>>());
  SHOW(nothing<<<dim3(1, 65536), 1>>>());
  SHOW(bounded<<<1, 256>>>());
  SHOW(hungry<<<1, 1024>>>(nullptr, 0));
  SHOW(nothing<<<1, 1, 49152>>>());
  SHOW(nothing<<<1, 1, 49153>>>());
  SHOW(with_static_shared<<<1, 1, 45056>>>(first));
  SHOW(with_static_shared<<<1, 1, 45057>>>(first));
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
  SHOW(nothing<<<1, 1, 60000>>>());
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 100));
  SHOW(nothing<<<1, 1, 200>>>());
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));

  SHOW(cudaMemcpy(host, first, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyFromSymbol(host + 1, counter, 4));
  printf("read back %d and %d\n", host[0], host[1]);
  SHOW(cudaMemset(first, 0, 64));
  SHOW(cudaMemset(first, 0, 256));
  SHOW(cudaMemset(host, 0, 4));
  SHOW(cudaMemcpy(first, host, 256, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, first, 256, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(second, first, 64, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(second, first, 64, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(second, first, 64, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(first, host, 64, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, first, 64, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(first, host, 64, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(host, first, 64, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(host, host + 16, 64, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, host + 16, 64, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(first, host, 64, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(first, host, 64, cudaMemcpyDefault));
  SHOW(cudaMemcpy(first, host, 64, (cudaMemcpyKind)7));
  SHOW(cudaMemcpy(nullptr, host, 64, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(first, 8, host, 16, 16, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpyToSymbol(table, host, 16));
  SHOW(cudaMemcpyToSymbol(table, first, 16));
  SHOW(cudaMemcpyToSymbol(table, host, 20));
  SHOW(cudaMemcpyToSymbol("table", host, 4));

  SHOW(cudaSetDevice(99));
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaFree(nullptr));
  SHOW(cudaFree(host));
  SHOW(cudaFree(first + 1));
  SHOW(cudaFree(first));
  SHOW(cudaFree(first));
  SHOW(cudaFree(second));
  SHOW(cudaDeviceSynchronize());
}

int main() { solve(nullptr, nullptr, nullptr, 0, 0); }
