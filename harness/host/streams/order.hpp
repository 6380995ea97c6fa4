#pragma once

// Which work CUDA orders before which, as vector clocks. A stream's work is counted in a lane, and
// a Moment says how much of each lane's has ended.

#include <cstdint>
#include <vector>

namespace warpjudge::streams {

/// One piece of work: the `count`th of its lane.
struct Stamp {
  std::uint32_t lane = 0;
  std::uint64_t count = 0;
};

struct Clock {
  /// By lane. Those beyond its end are 0.
  std::vector<std::uint64_t> counts;

  bool covers(Stamp stamp) const {
    return stamp.count <= (stamp.lane < counts.size() ? counts[stamp.lane] : 0);
  }
  bool covers(const Clock& other) const;
  void join(Stamp stamp);
  void join(const Clock& other);
};

/// A point in a stream, or in host code.
struct Moment {
  /// The work that CUDA promises has ended.
  Clock sure;
  /// That, and the work that may have been waited for in a way that cannot be seen here.
  Clock likely;
  /// On the device's clock.
  double microseconds = 0;

  void join(Stamp stamp);
  void join(const Moment& other);
};

/// The legacy default stream, unless it comes from Order::open.
struct Stream {
  std::uint32_t lane = 0;
  /// It waits for the legacy default stream, which waits for it.
  bool is_blocking = true;
};

class Order {
 public:
  /// Past this many, streams share lanes. That can hide a race, but not make one.
  static constexpr std::uint32_t max_lanes = 128;

  Stream open(bool is_blocking);
  /// Its work goes on.
  void close(Stream stream) { --lanes_[stream.lane].streams; }

  /// What a command that is put in the stream now comes after.
  Moment end_of(Stream stream) const;
  /// What a wait for the stream waits for. One that has had no command since the legacy default
  /// stream's work is idle, although its next command would come after that work.
  const Moment& last_in(Stream stream) const {
    return stream.lane == 0 ? blocking_ : lanes_[stream.lane].end;
  }
  Moment end_of_all() const;

  /// Puts in the stream a command that ends at this moment, which is end_of(stream) or later.
  void append(Stream stream, const Moment& moment);
  /// The stamp that the stream's next piece of work must have.
  Stamp next(Stream stream) const { return {stream.lane, lanes_[stream.lane].count + 1}; }

  /// What host code has waited for. All of its threads count as one.
  Moment host;

 private:
  struct Lane {
    Moment end;
    std::uint64_t count = 0;
    std::uint32_t streams = 0;
  };

  std::vector<Lane> lanes_{{.streams = 1}};
  /// The end of all blocking streams, with the legacy default stream.
  Moment blocking_;
  std::uint32_t shared_lanes_ = 0;
};

}  // namespace warpjudge::streams
