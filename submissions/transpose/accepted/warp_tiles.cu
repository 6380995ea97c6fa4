// Each warp has a tile of its own in shared memory, so no warp waits for another. The lanes of a
// warp need not run in step, and so they still meet at __syncwarp whenever they trade values.
constexpr int side = 32;
constexpr int warps = 4;
constexpr int tiles_per_warp = 2;

__global__ void transpose(const float* __restrict__ input, float* __restrict__ output, int rows,
                          int cols) {
  __shared__ float tiles[warps][side][side + 1];
  auto& tile = tiles[threadIdx.y];
  int lane = threadIdx.x;
  int left = (blockIdx.x * warps + threadIdx.y) * side;
  if (left >= cols) return;
  for (int top = blockIdx.y * side; top < rows; top += gridDim.y * side) {
    int height = min(side, rows - top), width = min(side, cols - left);
    if (lane < width) {
      for (int y = 0; y < height; ++y) tile[y][lane] = input[(top + y) * cols + left + lane];
    }
    // A lane has written a column, and is about to read a row.
    __syncwarp();
    if (lane < height) {
      for (int x = 0; x < width; ++x) output[(left + x) * rows + top + lane] = tile[lane][x];
    }
    // No lane may start on the next tile while another still reads this one.
    __syncwarp();
  }
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
  dim3 grid((cols - 1) / (warps * side) + 1, (rows - 1) / (tiles_per_warp * side) + 1);
  transpose<<<grid, dim3(side, warps)>>>(input, output, rows, cols);
}
