// `volatile` stands in for a barrier between warps.
// problem: copy
// verdict: data_race

__global__ void kernel(const int* in, int* out, int n) {
  __shared__ volatile int tile[128];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = in[i ^ 64];  // finds: data_race
  if (!BUG) __syncthreads();
  out[i] = tile[threadIdx.x ^ 64];  // finds: data_race
}
