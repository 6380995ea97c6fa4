#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

#include "harness/emulator/checks/order/clock.hpp"
#include "tests/support/rig.hpp"

namespace warpjudge::testing {
namespace {

/// The gravest finding's severity and kind, or nothing.
std::string worst_of(const std::vector<Finding>& findings) {
  if (findings.empty()) return "";
  const Finding& worst = *std::ranges::max_element(findings, {}, &Finding::severity);
  return (worst.severity == Severity::error ? "error " : "warning ") +
         std::string(name(worst.kind)) +
         (worst.message.find("no fence comes") != std::string::npos ? ", no fence" : "");
}

TEST(Ordering, FollowsEachFenceFlagLockAndWait) {
  const std::string race = "error data_race";
  const std::string unfenced = race + ", no fence";
  const std::string unacquired = "warning missing_fence";
  const std::map<std::string, std::vector<std::string>> slips{
      {"relay", {"", race, race, race, unfenced, unfenced}},
      {"locks", {"", race, "error warp_conflict", race, race, unfenced}},
      {"lanes_fence", {"", race, race}},
      {"atomic_total", {"", unacquired + ", no fence", unacquired + ", no fence", unfenced}},
      {"half_warps", {"", "error warp_conflict"}},
      {"volatile_total", {"", race, race, race}},
      {"bulk_copies", {"", race, race, race, race, race, race, "error out_of_bounds"}},
      {"named_barrier", {"", race, race}},
      {"copy_in_flight", {"", race, race, race, race, race, race}},
  };
  for (const auto& [kernel, expected] : slips) {
    Rig rig(ptx_of("orders.cu"));
    for (int slip = 0; slip < std::ssize(expected); ++slip) {
      const Address out = rig.buffer("out", std::vector<int>(8192));
      const std::vector<Finding> findings = rig.run(kernel, {4}, {128}, out, slip);
      EXPECT_EQ(worst_of(findings), expected[slip]) << kernel << " " << slip << "\n"
                                                    << describe(findings);
    }
  }
}

TEST(Ordering, CostsLittleMoreForEachBlockThatPassesALock) {
  const auto work_for = [](unsigned blocks) {
    WorkMeter meter;
    Rig rig(ptx_of("orders.cu"), {.meter = &meter});
    EXPECT_EQ(
        describe(rig.run("locks", {blocks}, {1}, rig.buffer("out", std::vector<int>(128)), 0)), "");
    return meter.used;
  };
  EXPECT_LT(work_for(4096), 24 * work_for(256));
}

/// As follows_script reads it.
struct Step {
  enum Kind : std::int32_t { rest, read, write, add };

  Kind kind = rest;
  int bytes = 0;
  int offset = 0;
  int value = 0;
};

struct Script {
  static constexpr int steps = 5;
  static constexpr int threads = 64;
  static constexpr int blocks = 2;
  static constexpr int all_threads = blocks * threads;

  explicit Script(std::mt19937& random) {
    for (int& meeting : meetings) meeting = static_cast<int>(random() % 3);
    // A few threads, of which some share a warp or a block.
    constexpr std::array actors{0, 1, 2, 32, 33, 64, 65};
    const std::size_t cast = 2 + random() % (actors.size() - 1);
    for (std::uint32_t i = 0, total = 2 + random() % 7; i < total; ++i) {
      const auto kind =
          std::array{Step::read, Step::read, Step::read, Step::write, Step::add}[random() % 5];
      const int bytes = kind == Step::add ? 4 : 1 << random() % 3;
      table.at(random() % steps * all_threads + actors.at(random() % cast)) = {
          kind, bytes, static_cast<int>(random() % 8) / bytes * bytes,
          static_cast<int>(0x01010101 * (10 * i + 10))};
    }
  }

  /// Compares every access with every other.
  bool has_race(bool is_shared) const {
    std::vector<int> used;
    for (int i = 0; i < std::ssize(table); ++i) {
      if (table[i].kind != Step::rest) used.push_back(i);
    }
    for (const int first : used) {
      for (const int second : used) {
        if (first < second && do_race(first, second, is_shared)) return true;
      }
    }
    return false;
  }

  bool do_race(int first, int second, bool is_shared) const {
    const Step& a = table[first];
    const Step& b = table[second];
    const int apart = first % all_threads ^ second % all_threads;
    if (apart == 0 || (a.kind == b.kind && a.kind != Step::write) ||
        a.offset >= b.offset + b.bytes || b.offset >= a.offset + a.bytes)
      return false;
    if (apart >= threads) return !is_shared;
    return std::none_of(meetings.begin() + first / all_threads,
                        meetings.begin() + second / all_threads,
                        [&](int meeting) { return meeting >= (apart < 32 ? 1 : 2); });
  }

  std::vector<Step> table = std::vector<Step>(std::size_t{steps} * all_threads);
  /// After each step: nothing, __syncwarp or __syncthreads.
  std::vector<int> meetings = std::vector<int>(steps);
};

TEST(Ordering, FindsExactlyTheRacesThatBarriersLeave) {
  std::mt19937 random(3);
  Rig rig(ptx_of("orders.cu"));
  const Address sums = rig.blank<int>("sums", Script::all_threads);
  const Address global = rig.blank<int>("global", 16);
  constexpr int rounds = 1500;
  int races = 0;
  for (int round = 0; round < rounds; ++round) {
    const Script script(random);
    const bool is_shared = round % 2 == 0;
    rig.device->fill(global, 0, 64);
    rig.device->vary({static_cast<Variation::Order>(random() % 4), random()});
    const std::vector<Finding> findings =
        rig.run("follows_script", {Script::blocks}, {Script::threads},
                rig.buffer("script", script.table, true), rig.buffer("meetings", script.meetings),
                Script::steps, is_shared ? Address{0} : global, sums);
    ASSERT_EQ(verdict_of(findings),
              script.has_race(is_shared) ? Verdict::data_race : Verdict::accepted)
        << "round " << round << "\n"
        << describe(findings);
    races += findings.empty() ? 0 : 1;
  }
  EXPECT_GT(races, rounds / 5);
  EXPECT_LT(races, rounds * 4 / 5);
}

TEST(Clock, CoversWhatAnyOfItsPartsDoes) {
  using emulator::Clock;
  using Model = std::map<std::pair<std::uint64_t, std::uint32_t>, emulator::Tick>;
  std::mt19937 random(4);
  std::vector<std::pair<Clock, Model>> clocks(6);
  std::uint64_t work = 0;
  for (int round = 0; round < 400; ++round) {
    auto& [clock, model] = clocks[random() % clocks.size()];
    const std::uint64_t serial = random() % 8 << random() % 30;
    const std::uint32_t thread = random() % 1024;
    emulator::Lanes<emulator::Tick> ticks{};
    ticks[thread % 32] = 1 + random() % 9;
    std::pair<Clock, Model> other{Clock::of_lanes(serial, thread / 32, ticks),
                                  {{{serial, thread}, ticks[thread % 32]}}};
    if (round % 3 == 0) other = clocks[random() % clocks.size()];
    clock.join(other.first, work);
    for (const auto& [key, tick] : other.second) model[key] = std::max(model[key], tick);
    for (const auto& [key, tick] : model) {
      ASSERT_TRUE(clock.covers(key.first, key.second, tick - 1));
      ASSERT_FALSE(clock.covers(key.first, key.second, tick));
    }
  }
}

}  // namespace
}  // namespace warpjudge::testing
