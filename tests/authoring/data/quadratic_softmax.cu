// Slow, but right: each thread works out the largest input and the total for itself.
#include <math.h>

__global__ void softmax(const float* input, float* output, int N) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= N) return;
  float largest = -INFINITY;
  for (int n = 0; n < N; ++n) largest = fmaxf(largest, input[n]);
  float total = 0;
  for (int n = 0; n < N; ++n) total += expf(input[n] - largest);
  output[i] = expf(input[i] - largest) / total;
}
