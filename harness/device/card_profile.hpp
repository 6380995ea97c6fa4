#pragma once

#include <string>

#include "harness/device/card.hpp"

namespace warpjudge {

/// How fast a card does each kind of work, as micro-benchmarks measure it. docs/estimates.md says
/// how. A figure in `_ns` is the time that one more piece of that work adds.
struct CardProfile {
  Card card;

  /// A run of one empty kernel, and each kernel after it.
  double first_launch_ns = 0;
  double next_launch_ns = 0;
  /// A copy to or from the host.
  double transfer_ns = 0;
  double transfer_gbps = 0;

  // Throughput of the whole card.
  double block_start_ns = 0;
  double dram_read_gbps = 0;
  double dram_write_gbps = 0;
  /// Bytes read and bytes written together.
  double dram_copy_gbps = 0;
  /// A request is one warp's access to one 128-byte line. These are of a single sector.
  double dram_request_ns = 0;
  double l2_read_request_ns = 0;
  double l2_write_request_ns = 0;
  double l2_partial_write_ns = 0;
  double l2_read_gbps = 0;
  double l2_write_gbps = 0;
  /// Atomics to sectors far apart, and to one address.
  double atomic_sector_ns = 0;
  double contended_float_atomic_ns = 0;
  double contended_integer_atomic_ns = 0;

  // Throughput of one multiprocessor, for a whole warp's instruction.
  double float_ns = 0;
  double integer_ns = 0;
  double double_ns = 0;
  double special_ns = 0;
  /// One pass over the banks that shared memory and L1 have in common.
  double wavefront_ns = 0;
  double l1_line_ns = 0;
  double shared_atomic_ns = 0;
  double multiprocessor_gbps = 0;

  // Latencies on an idle card.
  double dram_latency_ns = 0;
  double l2_latency_ns = 0;
  double l1_latency_ns = 0;
  double shared_latency_ns = 0;
  double arithmetic_latency_ns = 0;
  double barrier_latency_ns = 0;
  /// From one empty block to the next in the same place, for 32 threads and for 1,024.
  double small_block_turnover_ns = 0;
  double large_block_turnover_ns = 0;
};

/// Reads a profile; an empty path gives the bundled one. Throws invalid_request, naming the file
/// and the key at fault.
CardProfile load_card_profile(const std::string& path);

std::string to_json(const CardProfile& profile);

}  // namespace warpjudge
