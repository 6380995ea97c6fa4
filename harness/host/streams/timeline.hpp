#pragma once

#include <algorithm>

#include "harness/host/streams/work.hpp"

namespace warpjudge::streams {

/// When work ends on the device's clock, given how long each piece takes by itself. A card has one
/// engine for copies each way, and its multiprocessors for the rest.
class Timeline {
 public:
  /// The work was asked for at `asked`, and its stream lets it start at `ready`.
  double end_of(const Work& work, double asked, double ready) {
    if (work.microseconds == 0) return ready;
    double& free = work.kind == Work::Kind::upload     ? uploads_
                   : work.kind == Work::Kind::download ? downloads_
                                                       : multiprocessors_;
    const double end = std::max(ready, free) + work.microseconds;
    // A small grid leaves room for others beside it.
    free = work.share < 1 ? std::max(asked, free) + work.share * work.microseconds : end;
    return end;
  }

 private:
  // When each is next free.
  double uploads_ = 0;
  double downloads_ = 0;
  double multiprocessors_ = 0;
};

}  // namespace warpjudge::streams
