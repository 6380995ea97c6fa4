#pragma once

#include <cstdint>
#include <vector>

#include "harness/host/native/protocol.hpp"
#include "harness/host/streams/streams.hpp"

namespace warpjudge {

/// The pages of native host code that hold memory which work in flight uses. The stand-in library
/// protects them, so that it hears of host code's own loads and stores there.
class PageWatch {
 public:
  /// Takes in the streams' change. True if that changes the pages.
  bool update(streams::Streams& streams);

  /// Those that may be read come first, since a later one overrides an earlier.
  std::vector<native::Watched> pages() const;

  /// Host code is using the innocent part of a page. Each step past such a use is slow, so this
  /// says whether the page is still worth protecting afterwards.
  bool take_step() { return ++steps_ <= max_steps; }

 private:
  static constexpr std::uint64_t max_steps = 8192;

  /// In order, and apart.
  using Runs = std::vector<native::Watched>;

  Runs being_read_;
  Runs being_written_;
  std::uint64_t steps_ = 0;
};

}  // namespace warpjudge
