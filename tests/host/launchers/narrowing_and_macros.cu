// expect: accepted
#include <cuda.h>

#include "product.cuh"

/* There is no long double here. */
extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
#if CUDA_VERSION >= 9000 && defined(__linux__) && !defined(__CUDACC_RTC__) && \
    !defined(__CUDACC_DEBUG__)
  dim3 grid{(M * N + 63) / 64};
  product<<<grid, 64>>>(A, B, C, M * N);
#endif
}
