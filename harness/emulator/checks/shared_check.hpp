#pragma once

#include <vector>

#include "harness/emulator/checks/conflict.hpp"

namespace warpjudge::emulator {

/// Finds races on, and reads of unwritten, shared memory.
class SharedCheck {
 public:
  SharedCheck(const Grid& grid, Reporter& reporter);

  void begin_block();
  /// `has_acquired` is whether the warp has used the value of a strong read.
  void access(const Access& access, bool has_acquired);
  /// A barrier for the whole block.
  void order_all();

  Timeline timeline;

 private:
  /// Most reads are of a tile that nothing writes until after the next barrier. They are only
  /// noted, and reach the words' records if a write does come.
  struct NotedRead {
    NotedRead(const Access& access, Timeline& timeline);

    Lanes<std::uint32_t> offsets;
    View view;
    Record first;
    Mask lanes;
    std::uint32_t bytes;
  };

  struct Variable {
    std::uint32_t unwritten_words = 0;
    /// One more than the epoch of its last write.
    Epoch written_until = 0;
    std::vector<NotedRead> noted;
  };

  void check_written(const Access& access, std::uint32_t first_word);
  /// Warns of data passed through volatile accesses alone. They are no race, but order nothing.
  void check_volatile(const Access& access);
  void mark_written(const Access& access, std::uint32_t first_word, Variable& variable);
  void track_written(const Access& access, Variable& variable);
  void check_words(const Access& access, Variable& variable, bool has_acquired);
  void record_noted(Variable& variable, std::uint32_t first_word);

  const Grid& grid_;
  Reporter& reporter_;
  std::vector<Variable> variables_;
  /// For each word.
  std::vector<Record> writes_;
  std::vector<Record> reads_;
  std::vector<std::uint8_t> is_written_;
};

}  // namespace warpjudge::emulator
