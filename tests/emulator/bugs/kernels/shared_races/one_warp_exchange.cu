// The lanes of one warp exchange data with no `__syncwarp`.
// problem: copy
// verdict: data_race

__global__ void kernel(const int* in, int* out, int n) {
  __shared__ int tile[128];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = in[i ^ 31];  // finds: warp_conflict
  if (!BUG) __syncwarp();
  out[i] = tile[threadIdx.x ^ 31];  // finds: warp_conflict
}
