#include "harness/cli/batch/batch.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <poll.h>

#include <csignal>

#include "harness/base/system/file_descriptor.hpp"
#include "tests/report/reports.hpp"
#include "tests/support/files.hpp"

namespace warpjudge::testing {
namespace {

using ::testing::ElementsAre;

std::vector<std::string> outcomes_of(const Batch& batch) {
  std::vector<std::string> outcomes;
  grade_side_by_side(batch, HeldSignals(), [&](const BatchRows& rows) {
    while (outcomes.size() < rows.done_in_order) {
      const Scorecard::Result& result = rows.cards[outcomes.size()].result;
      outcomes.push_back(result.submission + " " + std::string(name(result.verdict)));
    }
  });
  return outcomes;
}

Report passing(const std::string& path) {
  return lab_report({titled_case("a", Verdict::accepted, 1)}, path);
}

TEST(Batch, TheOrderIsTheGivenOneThoughTheFirstWaitsForTheLast) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const FileDescriptor reader(ends[0]);
  const FileDescriptor writer(ends[1]);
  Batch batch{.paths = {"a", "b", "c"}, .jobs = 2};
  batch.grade = [&](std::size_t index) {
    pollfd news{reader.get(), POLLIN, 0};
    const bool is_met =
        index == 0 ? poll(&news, 1, 60'000) == 1 : index == 1 || write(writer.get(), "x", 1) == 1;
    return is_met ? passing(batch.paths[index]) : Report();
  };
  EXPECT_THAT(outcomes_of(batch), ElementsAre("a accepted", "b accepted", "c accepted"));
}

TEST(Batch, AJudgeThatIsKilledOrSpoiltCostsOnlyItsOwnSubmission) {
  bool is_spoilt = false;
  Batch batch{.paths = {"a", "b", "c", "d"}, .jobs = 1};
  batch.grade = [&](std::size_t index) {
    if (index == 1) raise(SIGKILL);
    if (index == 2) throw std::bad_alloc();
    return std::exchange(is_spoilt, true) ? Report() : passing(batch.paths[index]);
  };
  EXPECT_THAT(outcomes_of(batch),
              ElementsAre("a accepted", "b judge_error", "c judge_error", "d accepted"));
}

TEST(Batch, AskedToStopItGivesTheRowsThatAreDoneEvenOutOfTurn) {
  Batch batch{.paths = {"a", "b", "c", "d"}, .jobs = 2};
  batch.grade = [&](std::size_t index) {
    if (index == 2) kill(getppid(), SIGTERM);
    if (index != 1) pause();
    return passing(batch.paths[index]);
  };
  const auto run = [&] {
    const HeldSignals signals;
    for (const Scorecard& card : grade_side_by_side(batch, signals, [](const BatchRows&) {}).cards)
      write_all(STDERR_FILENO, card.result.needs_review ? "review " : "done ");
  };
  EXPECT_EXIT(run(), ::testing::KilledBySignal(SIGTERM), "^review done review review $");
}

TEST(Batch, JobsAreBoundedByCoresMemoryAndControlGroups) {
  const ScratchFolder root;
  EXPECT_EQ(room_for_jobs(16, root.path()), 16);
  root.write("proc/meminfo", "MemTotal: 99999999 kB\nMemAvailable:   12600000 kB\n");
  EXPECT_EQ(room_for_jobs(16, root.path()), 8);
  root.write("proc/self/cgroup", "0::/a/b\n");
  root.write("sys/fs/cgroup/a/b/memory.max", "max\n");
  root.write("sys/fs/cgroup/a/b/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/a/cpu.max", "450000 100000\n");
  EXPECT_EQ(room_for_jobs(16, root.path()), 5);
  root.write("proc/self/cgroup", "4:memory:/docker/x\n1:cpu:/\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "805306368\n");
  EXPECT_EQ(room_for_jobs(16, root.path()), 1);
  EXPECT_EQ(jobs_at_once(1, {.kind = DeviceOptions::Kind::emulator}), 1);
}

}  // namespace
}  // namespace warpjudge::testing
