#include "harness/host/streams/order.hpp"

#include <algorithm>

namespace warpjudge::streams {

bool Clock::covers(const Clock& other) const {
  for (std::uint32_t lane = 0; lane < other.counts.size(); ++lane) {
    if (!covers(Stamp{lane, other.counts[lane]})) return false;
  }
  return true;
}

void Clock::join(Stamp stamp) {
  if (counts.size() <= stamp.lane) counts.resize(stamp.lane + 1);
  counts[stamp.lane] = std::max(counts[stamp.lane], stamp.count);
}

void Clock::join(const Clock& other) {
  if (counts.size() < other.counts.size()) counts.resize(other.counts.size());
  for (std::size_t lane = 0; lane < other.counts.size(); ++lane)
    counts[lane] = std::max(counts[lane], other.counts[lane]);
}

void Moment::join(Stamp stamp) {
  sure.join(stamp);
  likely.join(stamp);
}

void Moment::join(const Moment& other) {
  sure.join(other.sure);
  likely.join(other.likely);
  microseconds = std::max(microseconds, other.microseconds);
}

Stream Order::open(bool is_blocking) {
  const auto is_free = [&](std::uint32_t lane) {
    return lanes_[lane].streams == 0 && host.sure.covers(lanes_[lane].end.sure);
  };
  std::uint32_t lane = 1;
  while (lane < lanes_.size() && !is_free(lane)) ++lane;
  if (lane == max_lanes) lane = 1 + shared_lanes_++ % (max_lanes - 1);
  if (lane == lanes_.size()) lanes_.emplace_back();
  if (is_free(lane)) lanes_[lane].end = {};
  ++lanes_[lane].streams;
  return {lane, is_blocking};
}

Moment Order::end_of(Stream stream) const {
  Moment moment = host;
  moment.join(last_in(stream));
  if (stream.is_blocking) moment.join(lanes_.front().end);
  return moment;
}

Moment Order::end_of_all() const {
  Moment moment = host;
  for (const Lane& lane : lanes_) moment.join(lane.end);
  return moment;
}

void Order::append(Stream stream, const Moment& moment) {
  Lane& lane = lanes_[stream.lane];
  if (moment.sure.covers(next(stream))) ++lane.count;
  lane.end.join(moment);
  if (stream.is_blocking) blocking_.join(moment);
}

}  // namespace warpjudge::streams
