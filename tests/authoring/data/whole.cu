// A bare kernel may be a reference too.
#include <cuda_fp16.h>

__global__ void double_and_total(half* x, int* total, int N) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= N) return;
  atomicAdd(total, __half2int_rn(x[i]));
  x[i] = __hadd(x[i], x[i]);
}
