// Uses each family of the toolkit's headers that a submission may include.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <driver_types.h>
#include <mma.h>

#include <cuda/std/cstdint>
#include <cuda/std/limits>

namespace cg = cooperative_groups;
namespace wmma = nvcuda::wmma;

extern "C" __global__ void all_headers(const half* a, const __nv_bfloat16* b, float* c,
                                       cuda::std::int32_t stride) {
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> right;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::fill_fragment(sum, cuda::std::numeric_limits<float>::epsilon());
  wmma::load_matrix_sync(left, a, stride);
  wmma::load_matrix_sync(right, a, stride);
  wmma::mma_sync(sum, left, right, sum);
  wmma::store_matrix_sync(c, sum, stride, wmma::mem_row_major);

  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  c[cudaSuccess] = cg::reduce(warp, __bfloat162float(b[warp.thread_rank()]), cg::plus<float>());
}
