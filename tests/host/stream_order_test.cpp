// Random calls, against a model that keeps every command and all that it comes after.

#include <gtest/gtest.h>

#include <bitset>
#include <random>

#include "harness/gpu/queues.hpp"
#include "harness/host/streams/streams.hpp"

namespace warpjudge::testing {
namespace {

using streams::Handle;
using streams::Work;

constexpr std::size_t max_work = 64;
/// Pieces of work, by their numbers.
using WorkSet = std::bitset<max_work>;

class OrderModel {
 public:
  void open(Handle stream, bool is_blocking) { is_blocking_[stream] = is_blocking; }

  WorkSet before(Handle stream) const {
    WorkSet all = host;
    for (const auto& [other, ended] : commands_) {
      const bool meet = (stream == streams::legacy_stream && is_blocking_.at(other)) ||
                        (other == streams::legacy_stream && is_blocking_.at(stream));
      if (other == stream || meet) all |= ended;
    }
    return all;
  }

  WorkSet last_in(Handle stream) const {
    if (stream == streams::legacy_stream) return before(stream);
    WorkSet all;
    for (const auto& [other, ended] : commands_) all |= other == stream ? ended : WorkSet();
    return all;
  }

  WorkSet command(Handle stream, WorkSet also = {}) {
    return commands_.emplace_back(stream, before(stream) | also).second;
  }

  /// Whether the touch races with work outside `ended`.
  bool races(const Touch& touch, WorkSet ended) const {
    // By Touch::Kind: read, write, update, sample.
    static constexpr bool conflict[4][4] = {{0, 1, 1, 0}, {1, 1, 1, 1}, {1, 1, 0, 0}, {0, 1, 0, 0}};
    for (std::size_t i = 0; i < touches.size(); ++i) {
      const Touch& other = touches[i];
      if (!ended[i] && conflict[static_cast<int>(touch.kind)][static_cast<int>(other.kind)] &&
          touch.start < other.start + other.bytes && other.start < touch.start + touch.bytes) {
        return true;
      }
    }
    return false;
  }

  WorkSet host;
  std::map<Handle, WorkSet> events;
  /// One for each piece of work, and what that comes after.
  std::vector<Touch> touches;
  std::vector<WorkSet> earlier;

 private:
  std::map<Handle, bool> is_blocking_{{streams::legacy_stream, true},
                                      {streams::per_thread_stream, true}};
  std::vector<std::pair<Handle, WorkSet>> commands_;
};

/// Makes the same random calls of both, and compares what they find.
class RandomCalls {
 public:
  explicit RandomCalls(unsigned seed) : random_(seed) {
    real_.expose({base, 64, "pinned"});
    for (Handle& event : events_) event = real_.create_event(false);
    for (unsigned i = seed % 12; i > 0; --i) open();
    while (tasks.size() < max_work && !::testing::Test::HasFailure()) step();
  }

  OrderModel model;
  std::vector<gpu::Task> tasks;
  int races = 0;

 private:
  static constexpr Address base = 4096;

  void open() {
    const bool is_blocking = random_() % 2 == 0;
    model.open(live_.emplace_back(real_.create_stream(is_blocking)), is_blocking);
  }

  Touch draw_touch(unsigned kinds) {
    return {base + random_() % 56, 1 + random_() % 8, static_cast<Touch::Kind>(random_() % kinds)};
  }

  void add_work(Handle stream, Work::Return returns) {
    const Touch touch = draw_touch(4);
    const WorkSet before = model.before(stream);
    const bool is_race = model.races(touch, before);
    races += is_race ? 1 : 0;
    const WorkSet ended = model.command(stream, WorkSet().set(tasks.size()));
    if (returns == Work::Return::once_done) model.host |= ended;
    model.touches.push_back(touch);
    model.earlier.push_back(before);
    tasks.push_back({{}, real_.position_in(stream)});
    EXPECT_EQ(real_.add(stream, {.returns = returns}, {touch}).has_value(), is_race);
  }

  void step() {
    const std::size_t index = random_() % live_.size();
    const Handle stream = live_[index];
    const Handle event = events_.at(random_() % events_.size());
    const streams::Moment recorded = real_.event(event)->moment.value_or(streams::Moment());
    const auto choice = random_() % 40;
    if (choice < 20) {
      add_work(stream, choice == 0 ? Work::Return::once_done : Work::Return::at_once);
    } else if (choice < 26) {
      real_.record(event, stream);
      model.events[event] = model.command(stream);
    } else if (choice < 32) {
      real_.make_wait(stream, recorded);
      model.command(stream, model.events[event]);
    } else if (choice < 34) {
      real_.await(choice == 32 ? recorded : real_.last_in(stream));
      model.host |= choice == 32 ? model.events[event] : model.last_in(stream);
    } else if (choice < 36 && stream > streams::per_thread_stream) {
      real_.destroy_stream(stream);
      live_.erase(live_.begin() + static_cast<std::ptrdiff_t>(index));
      open();
    } else {
      // On a copy, since host code counts as having waited once it has raced.
      const Touch touch = draw_touch(2);
      EXPECT_EQ(streams::Streams(real_).use(touch, {}).has_value(), model.races(touch, model.host));
    }
  }

  std::mt19937 random_;
  std::map<Address, Region> regions_;
  streams::Streams real_{regions_, true};
  std::vector<Handle> live_{streams::legacy_stream, streams::per_thread_stream};
  std::array<Handle, 3> events_{};
};

TEST(StreamOrder, FindsJustTheRacesThatTheModelDoes) {
  constexpr int seeds = 120;
  int races = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    races += RandomCalls(seed).races;
    ASSERT_FALSE(HasFailure()) << "seed " << seed;
  }
  EXPECT_GT(races, seeds * max_work / 10);
  EXPECT_LT(races, seeds * max_work * 9 / 10);
}

TEST(StreamOrder, GivesAGpuTheModelsOrderAndEndsAfterAllWork) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    const RandomCalls calls(seed);
    const std::vector<gpu::Booking> bookings = gpu::book_queues(calls.tasks);
    std::array<WorkSet, gpu::max_queues> queues{};
    std::vector<WorkSet> ended;
    for (const gpu::Booking& booking : bookings) {
      WorkSet& before = queues.at(booking.queue);
      for (const std::size_t task : booking.waits_for) {
        ASSERT_TRUE(bookings[task].is_awaited);
        before |= ended.at(task);
      }
      if (ended.size() == max_work) break;
      const WorkSet wanted = calls.model.earlier[ended.size()];
      const bool has_spare_queue = queues.back().none();
      ASSERT_EQ(has_spare_queue ? before : before & wanted, wanted) << "seed " << seed;
      ended.push_back(before.set(ended.size()));
    }
    ASSERT_EQ(bookings.back().queue, 0);
    ASSERT_TRUE(queues.front().all()) << "seed " << seed;
  }
}

TEST(StreamOrder, MakesNoRaceOfSharingLanes) {
  const std::map<Address, Region> regions;
  streams::Streams all(regions, true);
  const Handle event = all.create_event(false);
  const Touch touch{4096, 4, Touch::Kind::write};
  for (std::uint32_t i = 0; i < 3 * streams::Order::max_lanes; ++i) {
    const Handle stream = all.create_stream(false);
    all.make_wait(stream, all.event(event)->moment.value_or(streams::Moment()));
    ASSERT_FALSE(all.add(stream, {}, {touch}));
    all.record(event, stream);
  }
  EXPECT_TRUE(all.add(streams::legacy_stream, {}, {touch}));
}

}  // namespace
}  // namespace warpjudge::testing
