#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "harness/compile/program.hpp"
#include "harness/result/report.hpp"

namespace warpjudge::hints {

/// What the submission's code contains, where a result alone would fit two causes, or where one
/// cause has different cures.
struct Traits {
  // Of the kernel that faulted, or else of the one launched last, with all that it calls.

  bool reads_y = false;
  /// Those of threadIdx.x to blockIdx.z that it never reads.
  std::set<std::string, std::less<>> unread;
  /// What its threads must all reach, such as "barrier". Empty if each works alone.
  std::string meeting;
  bool has_atomic = false;
  /// It writes global memory, and never by an index that depends on blockIdx.
  bool writes_by_thread_alone = false;
  /// It writes where blockIdx.x times a parameter says, as when each block takes a row.
  bool has_block_for_each_row = false;
  /// Of its widest vector store to global memory; 0 if it has none.
  std::int64_t vector_bytes = 0;

  // Of the accesses at the fault's place.

  /// A test of the thread's index guards them all, or their index is clamped.
  bool is_checked = false;
  /// A test around one of them has == or !=, as one for an edge does.
  bool tests_equality = false;
  /// What they load goes on to shared memory or a shuffle.
  bool feeds_others = false;

  /// Kernels were launched, and none has an instruction that writes global memory.
  bool never_writes = false;
  /// Host code calls cudaMemcpy, cudaMemset or one of their kin.
  bool copies = false;
  /// The judge launches the kernel, so the grid is not the submission's to change.
  bool is_bare = false;

  /// By the name of each kernel that reads global memory in no loop.
  struct Reads {
    /// The most that one thread can.
    std::uint64_t bytes = 0;
    Place place;
  };
  std::map<std::string, Reads> bounded_reads;

  /// Where any kernel adds to what global memory holds: atomically, or by reading it there.
  std::vector<Place> atomic_additions;
  std::vector<Place> additions;
};

Traits traits_of(const Program& program, const Declaration& entry, const CaseReport& report);

}  // namespace warpjudge::hints
