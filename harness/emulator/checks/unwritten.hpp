#pragma once

// Which bytes have been written. A read of others is only a warning, since its value may be thrown
// away. In a Variation with garbage it finds that, and the answer shows whether it mattered.

#include <cstdint>
#include <optional>

#include "harness/emulator/checks/reporter.hpp"

namespace warpjudge::emulator {

/// A bit for each byte of a buffer or variable. It does not own them.
class WrittenBytes {
 public:
  explicit WrittenBytes(std::uint64_t* bits) : bits_(bits) {}

  static std::uint64_t words_for(std::uint64_t bytes) { return divide_up(bytes, 64); }

  /// Gives how many were unwritten.
  std::uint64_t mark(std::uint64_t offset, std::uint64_t bytes) const;
  std::optional<std::uint64_t> first_unwritten(std::uint64_t offset, std::uint64_t bytes) const;
  void fill_unwritten(std::byte* data, std::uint64_t offset, std::uint64_t bytes,
                      std::uint64_t garbage) const;

  /// Reports what the lanes read unwritten. Gives how many bytes they are the first to write.
  std::uint64_t track(const Access& access, Mask lanes, Reporter& reporter) const;

 private:
  std::uint64_t* bits_;
};

/// The same for an access to local memory, and for a register.
void track_local(const Access& access, Reporter& reporter);
void use_unset_register(Warp& warp, const Instruction& instruction, Mask lanes, SizedSlot slot,
                        Reporter& reporter);

}  // namespace warpjudge::emulator
