#include <fmt/format.h>
#include <gtest/gtest.h>

#include <numeric>
#include <set>

#include "tests/support/rig.hpp"

namespace warpjudge::testing {
namespace {

using Ints = std::vector<int>;
constexpr std::size_t count = 8192;

struct Checked {
  explicit Checked(const EmulatorOptions& options = {}) : rig(ptx_of("races.cu"), options) {
    Ints values(count);
    std::iota(values.begin(), values.end(), 1);
    in = rig.buffer("in", values, true);
  }

  std::vector<Finding> run(const std::string& kernel, bool is_buggy, unsigned blocks = 4) {
    return rig.run(kernel, {blocks}, {128}, in, out, is_buggy);
  }

  Rig rig;
  Address in = 0;
  Address out = rig.buffer("out", Ints(count));
};

struct Twins {
  const char* kernel;
  /// What the buggy twin must be found to have.
  const char* kind;
  /// A warning that the clean twin earns too.
  std::string warning;
};

class Twin : public ::testing::TestWithParam<Twins> {};

INSTANTIATE_TEST_SUITE_P(
    , Twin,
    ::testing::Values(
        Twins{"read_after_write", "data_race"}, Twins{"write_after_read", "data_race"},
        Twins{"bytes_of_one_word", "data_race"}, Twins{"lost_update", "data_race"},
        Twins{"in_place_stencil", "data_race"}, Twins{"global_within_block", "data_race"},
        Twins{"cleared_in_kernel", "data_race"}, Twins{"histogram", "data_race"},
        Twins{"volatile_reduction", "data_race", "volatile_conflict"},
        Twins{"last_block_done", "data_race", "missing_fence"}, Twins{"look_back", "data_race"},
        Twins{"shared_lock", "data_race", "missing_fence"},
        Twins{"swap_loop", "data_race", "racy_read"}, Twins{"flag_tested_once", "data_race"},
        Twins{"memory_barrier", "data_race"}, Twins{"two_warp_tile", "data_race"},
        Twins{"group_sync", "data_race"}, Twins{"warp_exchange", "data_race"},
        Twins{"same_value", "same_value_write"},
        Twins{"same_value_across_blocks", "same_value_write"},
        Twins{"unwritten_shared", "uninitialised_read"}, Twins{"early_return", "skipped_barrier"},
        Twins{"barrier_in_branches", "mismatched_barrier"}),
    [](const auto& row) { return row.param.kernel; });

TEST_P(Twin, FindsNothingInTheCleanOne) {
  Checked checked;
  for (int run = 0; run < 2; ++run) {
    std::vector<Finding> findings = checked.run(GetParam().kernel, false);
    const std::size_t warnings = std::erase_if(
        findings, [](const Finding& each) { return name(each.kind) == GetParam().warning; });
    EXPECT_EQ(warnings > 0, !GetParam().warning.empty());
    EXPECT_EQ(describe(findings), "");
    checked.rig.device->fill(checked.out, 0, count * sizeof(int));
  }
}

TEST_P(Twin, FindsTheBug) {
  Checked checked;
  const std::vector<Finding> findings = checked.run(GetParam().kernel, true);
  std::set<std::string> kinds;
  for (const Finding& finding : findings) kinds.emplace(name(finding.kind));
  if (GetParam().kind == std::string("data_race")) {
    EXPECT_EQ(verdict_of(findings), Verdict::data_race) << describe(findings);
  } else {
    EXPECT_EQ(kinds, std::set<std::string>{GetParam().kind}) << describe(findings);
    EXPECT_EQ(verdict_of(findings), Verdict::accepted);
  }
  EXPECT_TRUE(checked.rig.device->synchronize());
}

TEST(Checks, NameBothSidesOfARaceOnce) {
  std::vector<Finding> findings = Checked().run("read_after_write", true);
  std::erase_if(findings,
                [](const Finding& finding) { return finding.severity != Severity::error; });
  ASSERT_EQ(findings.size(), 1) << describe(findings);
  const int read = line_of("races.cu", "tile read");
  EXPECT_EQ(findings[0].message,
            fmt::format("thread 64 of block 0 writes bytes 256 to 259 of the shared variable tile, "
                        "which thread 63 read on line {}, with no barrier between them",
                        read));
  EXPECT_EQ(findings[0].place.line, line_of("races.cu", "tile write"));
  EXPECT_EQ(findings[0].related.value().line, read);
}

TEST(Checks, CanBeTurnedOff) {
  EXPECT_EQ(describe(Checked({.checks = false}).run("read_after_write", true)), "");
}

TEST(Checks, RememberWhatKernelsAndTheHostWrote) {
  Checked checked;
  checked.out = checked.rig.blank<int>("out", count);
  checked.rig.device->fill(checked.out + 4, 0, 280 * sizeof(int));
  EXPECT_EQ(describe(checked.run("fills_half", false)), "");
  const std::vector<Finding> findings = checked.run("accumulates", false);
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].message, "thread 25 of block 2 reads out[281], which nothing has written");
  EXPECT_EQ(describe(checked.run("accumulates", false)), "");
}

/// All that a launch leaves. After a fault its buffers mean nothing.
std::string transcript(const std::string& kernel, bool is_buggy, int threads, std::uint64_t limit) {
  WorkMeter meter{.limit = limit};
  Checked checked({.threads = threads, .meter = &meter});
  const std::string findings = describe(checked.run(kernel, is_buggy, 64));
  const Ints out =
      checked.rig.device->synchronize() ? checked.rig.read<int>(checked.out, count) : Ints{};
  const long long sum = std::accumulate(out.begin(), out.end(), 0LL);
  return fmt::format("{}{}used {}, sum {}", findings, checked.rig.device->take_output(), meter.used,
                     sum);
}

TEST(Threads, ChangeNothingThatALaunchLeaves) {
  for (const std::string kernel : {"eventful", "late_race"}) {
    for (const std::uint64_t limit : {60'000, 150'000, 300'000, 100'000'000}) {
      for (const bool is_buggy : {false, true}) {
        const std::string expected = transcript(kernel, is_buggy, 1, limit);
        for (const int threads : {2, 3, 8})
          EXPECT_EQ(transcript(kernel, is_buggy, threads, limit), expected);
      }
    }
  }
  EXPECT_TRUE(transcript("late_race", true, 4, 100'000'000).starts_with("data_race"));
  EXPECT_NE(transcript("eventful", true, 4, 100'000'000).find("thread 0 of block 51 writes"),
            std::string::npos);
  EXPECT_NE(transcript("eventful", false, 4, 150'000).find("time_limit"), std::string::npos);
}

}  // namespace
}  // namespace warpjudge::testing
