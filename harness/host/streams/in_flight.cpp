#include "harness/host/streams/in_flight.hpp"

#include <algorithm>

namespace warpjudge::streams {

void InFlight::add(Work work, std::vector<Touch> touches) {
  if (touches.empty()) return;
  if (touches.size() > max_ranges) touches = {touches.begin(), touches.begin() + max_ranges};
  Lane& lane = lanes_[work.stamp.lane];
  lane.last = work.stamp;
  lane.backlog_ranges += touches.size();
  lane.backlog.emplace_back(std::make_shared<const Work>(std::move(work)), std::move(touches));
  while (lane.backlog_ranges > max_ranges) lane.drop_oldest();
}

void InFlight::Lane::drop_oldest() {
  backlog_ranges -= backlog.front().second.size();
  backlog.pop_front();
}

void InFlight::Lane::catch_up() {
  for (; !backlog.empty(); drop_oldest()) {
    const auto& [work, touches] = backlog.front();
    for (const Touch& touch : touches) {
      Uses& of_kind = uses.at(static_cast<std::size_t>(touch.kind));
      if (of_kind.size() >= max_ranges) of_kind.clear();
      erase(of_kind, touch.start, touch.start + touch.bytes);
      of_kind[touch.start] = {touch.start + touch.bytes, work, touch.place};
    }
  }
}

void InFlight::erase(Uses& uses, Address start, Address end) {
  const auto split_at = [&](Address address) {
    const auto after = uses.lower_bound(address);
    if (after == uses.begin()) return after;
    Use& before = std::prev(after)->second;
    if (before.end <= address) return after;
    const auto rest = uses.emplace_hint(after, address, before);
    before.end = address;
    return rest;
  };
  const auto first = split_at(start);
  uses.erase(first, split_at(end));
}

void InFlight::drop_ended(const Clock& ended) {
  std::erase_if(lanes_, [&](const auto& lane) { return ended.covers(lane.second.last); });
  for (auto& [number, lane] : lanes_) {
    while (!lane.backlog.empty() && ended.covers(lane.backlog.front().first->stamp))
      lane.drop_oldest();
  }
}

void InFlight::forget(Address start, std::uint64_t bytes) {
  for (auto& [number, lane] : lanes_) {
    lane.catch_up();
    for (Uses& uses : lane.uses) erase(uses, start, start + bytes);
  }
}

bool InFlight::outlasts(const Clock& ended) const {
  return std::ranges::any_of(lanes_,
                             [&](const auto& lane) { return !ended.covers(lane.second.last); });
}

bool InFlight::visit(Address start, std::uint64_t bytes, Touch::Kind kind, const Clock& ended,
                     const Visitor& visitor) {
  const Address end = start + bytes;
  for (auto& [number, lane] : lanes_) {
    if (ended.covers(lane.last)) continue;
    lane.catch_up();
    const Uses& uses = lane.uses.at(static_cast<std::size_t>(kind));
    auto each = uses.upper_bound(start);
    if (each != uses.begin() && std::prev(each)->second.end > start) --each;
    for (; each != uses.end() && each->first < end; ++each) {
      const Use& use = each->second;
      if (ended.covers(use.work->stamp)) continue;
      const Address first = std::max(start, each->first);
      if (!visitor({first, std::min(end, use.end) - first, kind, use.place}, *use.work))
        return false;
    }
  }
  return true;
}

bool InFlight::visit_conflicts(const Touch& touch, const Clock& ended, const Visitor& visitor) {
  using Kind = Touch::Kind;
  for (const Kind kind : {Kind::write, Kind::update, Kind::read, Kind::sample}) {
    const Touch other{.kind = kind};
    const bool conflicts =
        (touch.is_write() || other.is_write()) && !(touch.is_atomic() && other.is_atomic());
    if (conflicts && !visit(touch.start, touch.bytes, kind, ended, visitor)) return false;
  }
  return true;
}

}  // namespace warpjudge::streams
