__global__ void hadamard(const float* A, const float* B, float* C, int M, int N) {
  __shared__ __align__(16) float tile[4];
  const unsigned address = __cvta_generic_to_shared(tile);
  asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [%0], [%1], 16;"
               ::"l"(C), "r"(address));
}
