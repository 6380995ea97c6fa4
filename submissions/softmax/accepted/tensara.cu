// The tensara signature: one thread for each line along `dim`. Host code may read `shape`.
#include <math.h>

__global__ void softmax(const float* input, float* output, int lines, int length, int step) {
  int line = blockIdx.x * blockDim.x + threadIdx.x;
  if (line >= lines) return;
  input += line / step * step * length + line % step;
  output += line / step * step * length + line % step;
  float largest = -INFINITY;
  for (int n = 0; n < length; ++n) largest = fmaxf(largest, input[n * step]);
  float total = 0;
  for (int n = 0; n < length; ++n) total += expf(input[n * step] - largest);
  for (int n = 0; n < length; ++n) output[n * step] = expf(input[n * step] - largest) / total;
}

extern "C" void solution(const float* input, int dim, float* output, const size_t* shape,
                         size_t ndim) {
  int lines = 1;
  int step = 1;
  for (int d = 0; d < int(ndim); ++d) {
    if (d != dim) lines *= shape[d];
    if (d > dim) step *= shape[d];
  }
  softmax<<<(lines + 63) / 64, 64>>>(input, output, lines, shape[dim], step);
}
