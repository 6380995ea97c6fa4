// expect: accepted
// The calls that tuned solutions make around their launches.
#include "product.cuh"

__global__ void staged(const float* A, const float* B, float* C, int count) {
  extern __shared__ float tile[];
  for (int n = threadIdx.x; n < count; n += blockDim.x) {
    tile[14000 + threadIdx.x] = A[n];
    C[n] = tile[14000 + threadIdx.x] * B[n];
  }
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  cudaDeviceProp card;
  cudaGetDeviceProperties(&card, 0);
  REQUIRE(card.warpSize == 32 && card.maxThreadsDim[2] == 64 && card.maxGridSize[1] == 65535);
  int multiprocessors, grid, block, blocks;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  REQUIRE(multiprocessors == card.multiProcessorCount && card.name[0] != 0);
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, product);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, product, block, 0);
  REQUIRE(grid == blocks * multiprocessors && blocks * block == card.maxThreadsPerMultiProcessor);

  cudaStream_t first, second;
  cudaEvent_t cleared;
  cudaStreamCreate(&first);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&cleared, cudaEventDisableTiming);
  cudaMemsetAsync(C, 0, M * N * sizeof(float), first);
  cudaEventRecord(cleared, first);
  cudaStreamWaitEvent(second, cleared);
  cudaFuncSetAttribute(staged, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);
  int count = M * N;
  void* arguments[] = {&A, &B, &C, &count};
  cudaLaunchKernel(staged, 1, 256, arguments, 60000, second);
  cudaStreamSynchronize(second);
  cudaEventDestroy(cleared);
  cudaStreamDestroy(first);
  cudaStreamDestroy(second);
}
