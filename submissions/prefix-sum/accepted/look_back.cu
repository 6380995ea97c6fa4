// One pass, by decoupled look-back. A block scans a tile and publishes the tile's total. It then
// walks back over earlier tiles, adding their totals, until it meets one that knows its prefix:
// the sum of everything up to its own end.
constexpr int threads = 256;
constexpr int each = 8;
constexpr int tile_size = threads * each;

enum State { has_nothing, has_total, has_prefix };

struct Tile {
  int state;
  float total;
  float prefix;
};

// Returns the sum of all earlier tiles. A fence stands between each value and the state that
// announces it, for the writer and for the reader alike.
__device__ float look_back(Tile* tiles, int tile, float total) {
  tiles[tile].total = total;
  __threadfence();
  atomicExch(&tiles[tile].state, has_total);

  float before = 0;
  for (int earlier = tile - 1; earlier >= 0; --earlier) {
    int state;
    while ((state = atomicAdd(&tiles[earlier].state, 0)) == has_nothing) {}
    __threadfence();
    before += state == has_prefix ? tiles[earlier].prefix : tiles[earlier].total;
    if (state == has_prefix) break;
  }

  tiles[tile].prefix = before + total;
  __threadfence();
  atomicExch(&tiles[tile].state, has_prefix);
  return before;
}

__global__ void scan(const float* input, float* output, int N, Tile* tiles, int* tickets) {
  __shared__ int tile;
  __shared__ float warps[threads / 32];
  __shared__ float before_tile;
  // Blocks start in any order. With a ticket in place of blockIdx, a block waits only for blocks
  // that have already started.
  if (threadIdx.x == 0) tile = atomicAdd(tickets, 1);
  __syncthreads();

  // Each warp scans its own run of the tile, 32 elements at a time.
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  int first = tile * tile_size + warp * 32 * each + lane;
  float sums[each];
  float run_total = 0;
#pragma unroll
  for (int e = 0; e < each; ++e) {
    float value = first + 32 * e < N ? input[first + 32 * e] : 0;
    for (int distance = 1; distance < 32; distance *= 2) {
      float earlier = __shfl_up_sync(0xffffffff, value, distance);
      if (lane >= distance) value += earlier;
    }
    sums[e] = run_total + value;
    run_total += __shfl_sync(0xffffffff, value, 31);
  }
  if (lane == 0) warps[warp] = run_total;
  __syncthreads();

  float before_run = 0;
  for (int earlier = 0; earlier < warp; ++earlier) before_run += warps[earlier];
  if (threadIdx.x == threads - 1) before_tile = look_back(tiles, tile, before_run + run_total);
  __syncthreads();
#pragma unroll
  for (int e = 0; e < each; ++e) {
    if (first + 32 * e < N) output[first + 32 * e] = before_tile + (before_run + sums[e]);
  }
}

extern "C" void solve(const float* input, float* output, int N) {
  int count = (N + tile_size - 1) / tile_size;
  Tile* tiles;
  int* tickets;
  cudaMalloc(&tiles, count * sizeof(Tile));
  cudaMalloc(&tickets, sizeof(int));
  cudaMemset(tiles, 0, count * sizeof(Tile));
  cudaMemset(tickets, 0, sizeof(int));
  scan<<<count, threads>>>(input, output, N, tiles, tickets);
  cudaFree(tickets);
  cudaFree(tiles);
}
