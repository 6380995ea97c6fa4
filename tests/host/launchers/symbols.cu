// expect: accepted
// Static, namespaced and otherwise unused variables can all be named from the host.
#include "product.cuh"

static __constant__ float scale[2];
namespace counters {
__device__ int seen = 5;
}
__device__ int unused = 9;
__global__ void look() { counters::seen += scale[1]; }

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  float values[2] = {1, 2};
  int seen = 0;
  cudaMemcpyToSymbol(scale, values + 1, sizeof(float), sizeof(float));
  look<<<1, 1>>>();
  cudaMemcpyFromSymbol(&seen, counters::seen, sizeof seen);
  REQUIRE(seen == 7);
  int* address;
  cudaGetSymbolAddress((void**)&address, unused);
  cudaMemcpy(&seen, address, sizeof seen, cudaMemcpyDeviceToHost);
  REQUIRE(seen == 9);
  multiply(A, B, C, M * N);
}
