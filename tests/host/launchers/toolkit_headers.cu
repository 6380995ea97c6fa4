// expect: accepted
// These include their own neighbours by relative names.
#include "product.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <cuda_pipeline.h>
#include <math_constants.h>
#include <mma.h>

constexpr float lowest = -INFINITY;
__constant__ float limits[] = {lowest, __FLT_MAX__, NAN};

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  multiply(A, B, C, M * N);
}
