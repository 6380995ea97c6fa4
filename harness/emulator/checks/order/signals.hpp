#pragma once

// What threads leave in flags, counters and locks for others to find.

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "harness/emulator/checks/order/clock.hpp"

namespace warpjudge::emulator {

/// A set of words, in which one in 61 looks the same. That is a prime, so words a power of two
/// apart never do, nor do the first words of buffers that were made one after another.
using WordSet = std::uint64_t;

constexpr WordSet word_set(Address address) { return WordSet{1} << address / 4 % 61; }

/// When some threads last wrote to each flag, and what they had left unfenced by then.
class SignalLog {
 public:
  /// Ticks must not fall.
  void add(WordSet words, Tick fenced, Tick tick) {
    for (Entry& entry : entries_) entry.words &= ~words;
    std::erase_if(entries_, [](const Entry& entry) { return entry.words == 0; });
    entries_.push_back({words, fenced, tick});
  }

  WordSet unfenced_after(Tick access) const {
    WordSet words = 0;
    for (const Entry& entry : entries_)
      words |= entry.fenced <= access && access <= entry.tick ? entry.words : 0;
    return words;
  }

 private:
  struct Entry {
    WordSet words;
    Tick fenced;
    Tick tick;
  };

  std::vector<Entry> entries_;
};

/// What has been released through one word.
struct Release {
  Clock clock;
  /// A plain store has served as its signal.
  bool is_plain = false;
};

/// By the word's address.
using Releases = std::unordered_map<Address, Release>;

/// What passes between a launch's blocks. Blocks that use it run on one thread.
struct GridSignals {
  Releases releases;
  /// By the blocks' serial numbers.
  std::vector<SignalLog> logs;
};

}  // namespace warpjudge::emulator
