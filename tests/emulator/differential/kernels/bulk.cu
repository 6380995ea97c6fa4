// Bulk copies, and the transactions that an mbarrier counts.

#include "common.cuh"

__device__ u32 shared_address(const void* pointer) { return __cvta_generic_to_shared(pointer); }

__device__ bool has_passed(u32 barrier, u32 parity) {
  u32 is_done;
  asm volatile("{.reg .pred p; mbarrier.test_wait.parity.shared::cta.b64 p, [%1], %2;"
               "selp.b32 %0, 1, 0, p;}" : "=r"(is_done) : "r"(barrier), "r"(parity) : "memory");
  return is_done;
}

/// Two rounds through one barrier, each with two copies of different lengths.
KERNEL(copies_in_and_out, "b64 b64 = b64 b64 b64 b64") {
  __shared__ __align__(128) u64 tile[2 * threads], sums[2 * threads];
  __shared__ u64 object;
  const u32 barrier = shared_address(&object);
  if (thread() == 0) asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(barrier) : "memory");
  asm volatile("fence.proxy.async;" ::: "memory");
  sums[thread()] = sums[threads + thread()] = 0;
  for (u32 round = 0; round < 2; ++round) {
    __syncthreads();
    if (thread() == 37) {
      const u64* from = in + (2 * block() + round) * 2 * threads;
      const u32 first = 16 * (1 + 11 * block());
      asm volatile("mbarrier.expect_tx.relaxed.cta.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(first) : "memory");
      for (u32 start = 0; start <= first; start += first) {
        asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
                     ::"r"(shared_address(tile) + start), "l"(from + start / 8),
                     "r"(start == 0 ? first : u32(sizeof tile) - first), "r"(barrier) : "memory");
      }
      asm volatile("mbarrier.arrive.expect_tx.release.cta.shared::cta.b64 _, [%0], %1;"
                   ::"r"(barrier), "r"(u32(sizeof tile) - first) : "memory");
    }
    while (!has_passed(barrier, round)) continue;
    sums[thread()] += tile[2 * threads - 1 - thread()];
    sums[threads + thread()] ^= tile[thread()];
  }
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
  if (thread() >= 2) return;
  const u64* to = out + (2 * block() + thread()) * threads;
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], 16;" ::"l"(in));
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;\ncp.async.bulk.commit_group;"
               ::"l"(to), "r"(shared_address(sums + thread() * threads)), "r"(8 * threads) : "memory");
  if (thread() == 0) asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
  if (thread() == 1) asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
}

/// A phase ends only when both its arrivals and its bytes are in.
KERNEL(counts_transactions, "b64 b64 =") {
  __shared__ u64 objects[threads];
  const u32 barrier = shared_address(&objects[thread()]);
  u32 seen = 0;
  const auto look = [&] { seen = 2 * seen + has_passed(barrier, 0); };
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(1 + thread() % 2) : "memory");
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], 48;" ::"r"(barrier) : "memory");
  look();
  asm volatile("mbarrier.complete_tx.relaxed.cta.shared::cta.b64 [%0], 32;" ::"r"(barrier) : "memory");
  look();
  asm volatile("mbarrier.complete_tx.relaxed.cta.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(8 + thread() / 2 % 2 * 8) : "memory");
  look();
  if (thread() % 2 == 1) asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(barrier) : "memory");
  look();
  give(out, seen);
}
