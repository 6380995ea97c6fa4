// The launcher that GPU courses ask for. --block sets its tile.
#ifndef TILE_X
#define TILE_X 16
#endif
#ifndef TILE_Y
#define TILE_Y 16
#endif

__global__ void matrix_add(const float* A, const float* B, float* C, int M, int N) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i >= M || j >= N) return;
  C[i * N + j] = A[i * N + j] + B[i * N + j];
}

void basicMatAdd(int rows, int cols, const float* A, const float* B, float* C) {
  dim3 grid((cols + TILE_X - 1) / TILE_X, (rows + TILE_Y - 1) / TILE_Y);
  matrix_add<<<grid, dim3(TILE_X, TILE_Y)>>>(A, B, C, rows, cols);
}
