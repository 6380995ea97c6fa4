// Calls a Hadamard launcher as a judge built on nvcc would, and exits with 0 if it is right.

// The build renames any main that the launcher has.
#undef main

int main() {
  constexpr int rows = 5, columns = 7, count = rows * columns;
  float values[3][count];
  for (int n = 0; n < count; ++n) values[0][n] = n, values[1][n] = 3 - n, values[2][n] = -1;
  float* buffers[3];
  for (int b = 0; b < 3; ++b) {
    cudaMalloc(&buffers[b], sizeof values[b]);
    cudaMemcpy(buffers[b], values[b], sizeof values[b], cudaMemcpyHostToDevice);
  }
  solve(buffers[0], buffers[1], buffers[2], rows, columns);
  cudaDeviceSynchronize();
  if (cudaMemcpy(values[2], buffers[2], sizeof values[2], cudaMemcpyDeviceToHost)) return 2;
  for (int n = 0; n < count; ++n) {
    if (values[2][n] != values[0][n] * values[1][n]) return 3;
  }
}
