// Each limit that is the judge's own, and what the runner leaves behind when it or a child is
// killed.

#include <fmt/format.h>
#include <sys/wait.h>

#include <csignal>
#include <filesystem>
#include <thread>

#include "harness/base/strings.hpp"
#include "harness/base/system/installation.hpp"
#include "harness/base/text.hpp"
#include "harness/compile/compiler.hpp"
#include "harness/compile/native/build.hpp"
#include "harness/compile/native/nvcc.hpp"
#include "harness/sandbox/wire.hpp"
#include "tests/support/files.hpp"
#include "tests/support/grading.hpp"

namespace warpjudge::testing {
namespace {

using Kind = DeviceOptions::Kind;

std::string data(const std::string& name) { return test_path("sandbox/data/" + name); }

using Limits = OnEachDevice;
WARPJUDGE_ON_EACH_DEVICE(Limits);

TEST_P(Limits, LaunchesAndAllocationsAreCounted) {
  const auto grade_with = [&](const char* file, std::uint64_t count) {
    Options options = hadamard_on(GetParam(), "1x1");
    options.defines = {fmt::format("COUNT={}", count)};
    options.time_limit_seconds = 30;
    options.device.allow_emulator = !is_gpu();
    return grade_file(data(file), options);
  };
  EXPECT_TRUE(has_verdict(grade_with("launches.cu", limits::launches), Verdict::wrong_answer));
  const Report launches = grade_with("launches.cu", limits::launches + 1);
  EXPECT_TRUE(has_verdict(launches, Verdict::time_limit));
  EXPECT_TRUE(contains(launches.summary, "over 100,000 launches"));
  const Report allocations = grade_with("allocations.cu", limits::live_allocations + 1);
  EXPECT_TRUE(has_verdict(allocations, Verdict::memory_limit));
  EXPECT_TRUE(contains(allocations.summary, "10,000 allocations"));
}

TEST(CompileLimits, CpuTimeCountsInNvrtcAndInNvcc) {
  Options options = hadamard_on(Kind::emulator);
  options.compile_limit_seconds = 1.5;
  for (const char* define : {"IN_NVRTC", "IN_NVCC"}) {
    if (define == std::string_view("IN_NVCC") && nvcc_path().empty()) continue;
    options.defines = {define};
    const Report report = grade_file(data("endless_compile.cu"), options);
    EXPECT_TRUE(has_verdict(report, Verdict::compile_error));
    EXPECT_EQ(report.summary, "compiling takes over 1.5 s of CPU time.");
  }
}

TEST(CompileLimits, AChildThatOutgrowsItsMemoryIsEnded) {
  Child child({std::string(Compiler::role)}, {}, SandboxPolicy::off);
  const std::variant<CompileRequest, MakeRequest> request =
      CompileRequest{{{"a.cu", read_file(data("endless_compile.cu"), 1000)}}};
  EXPECT_EQ(child.ask(wire::encode(request), {60, 60, 1 << 20}).overrun, Overrun::memory);
}

TEST(CompileLimits, ACrashIsNeitherAFailNorWorthARetry) {
  const std::string nested =
      "int x = " + std::string(400'000, '(') + "1" + std::string(400'000, ')');
  const Report report = grade_source(nested + ";", hadamard_on(Kind::emulator));
  EXPECT_TRUE(has_verdict(report, Verdict::unsupported));
  EXPECT_TRUE(contains(report.summary, "crashed"));
}

TEST(CompileLimits, ALongLogIsCut) {
  std::string source;
  for (int i = 0; i < 90; ++i)
    source += fmt::format("int a{0} = x{0}{1};\n", i, std::string(5000, 'y'));
  const Report report = grade_source(source, hadamard_on(Kind::emulator));
  EXPECT_TRUE(has_verdict(report, Verdict::compile_error));
  EXPECT_LE(report.findings.size(), limits::diagnostics);
  for (const Finding& finding : report.findings) {
    EXPECT_LE(finding.message.size(), limits::message_bytes);
  }
}

class Endings : public ::testing::Test {
 protected:
  void start(const std::string& temporary_files, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(),
                     {"/usr/bin/env", "--default-signal=INT", "TMPDIR=" + temporary_files,
                      "SECRET=1", "WARPJUDGE_BENCHMARK_BUDGET=0", runner_path(), "--device",
                      "emulator", "--problem", "hadamard"});
    runner_.emplace(arguments);
  }

  static std::vector<ProcessStatus> descendants(pid_t of) {
    std::vector<ProcessStatus> found;
    for (const ProcessStatus& each : running_processes()) {
      if (each.parent != of) continue;
      found.push_back(each);
      for (const ProcessStatus& below : descendants(each.id)) found.push_back(below);
    }
    return found;
  }

  static bool eventually(const std::function<bool()>& holds) {
    for (const auto deadline = seconds_from_now(60); Clock::now() < deadline;) {
      if (holds()) return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return false;
  }

  /// The runner and all that it has started, once one with this name has worked for a while.
  static std::vector<ProcessStatus> family_with(const std::string& name, pid_t& busy) {
    std::vector<ProcessStatus> family;
    EXPECT_TRUE(eventually([&] {
      family = descendants(getpid());
      for (const ProcessStatus& each : family) {
        if (each.name == name && each.parent != getpid() && each.usage.cpu_seconds > 0.5)
          busy = each.id;
      }
      return busy != 0;
    }));
    return family;
  }

  void expect_judge_error(std::string_view says) {
    EXPECT_EQ(WEXITSTATUS(runner_->wait()), exit_code(Verdict::judge_error));
    EXPECT_TRUE(contains(runner_->output(), says)) << runner_->output();
  }

  const std::vector<std::string> in_nvcc_{data("endless_compile.cu"), "-DIN_NVCC"};
  const std::vector<std::string> in_worker_{test_path("host/launchers/host_loop_never_ends.cu"),
                                            "--time-limit", "600"};
  ScratchFolder folder_;
  std::optional<Process> runner_;
};

TEST_F(Endings, NothingOutlivesTheRunnerButFilesThatTheNextOneRemoves) {
  for (const int signal : {SIGINT, SIGKILL}) {
    for (const bool is_in_nvcc : {false, true}) {
      if (is_in_nvcc && nvcc_path().empty()) continue;
      start(folder_.path(), is_in_nvcc ? in_nvcc_ : in_worker_);
      pid_t busy = 0;
      const std::vector<ProcessStatus> family =
          family_with(is_in_nvcc ? "cc1plus" : "runner", busy);
      kill(family.at(0).id, signal);
      runner_->wait();
      EXPECT_TRUE(eventually([&] {
        return std::ranges::none_of(running_processes(), [&](const ProcessStatus& each) {
          return std::ranges::count(family, each.id, &ProcessStatus::id) > 0;
        });
      }));
    }
  }
  EXPECT_EQ(std::filesystem::is_empty(folder_.path()), nvcc_path().empty());
  start(folder_.path(), {data("launches.cu"), "-DCOUNT=1"});
  runner_->wait();
  EXPECT_TRUE(std::filesystem::is_empty(folder_.path()));
}

TEST_F(Endings, AWorkerHasNoEnvironmentAndItsDeathIsTheJudgesError) {
  start(folder_.path(), in_worker_);
  pid_t worker = 0;
  family_with("runner", worker);
  ASSERT_NE(worker, 0);
  const std::string environment = read_file(fmt::format("/proc/{}/environ", worker), 1 << 20);
  EXPECT_EQ(environment, std::string(environment.size(), '\0'));
  kill(worker, SIGKILL);
  expect_judge_error("the worker process ended by a signal");
}

TEST_F(Endings, NvccsDeathIsTheJudgesError) {
  if (nvcc_path().empty()) GTEST_SKIP() << "this toolkit has no nvcc";
  start(folder_.path(), in_nvcc_);
  pid_t preprocessor = 0;
  family_with("cc1plus", preprocessor);
  ASSERT_NE(preprocessor, 0);
  kill(preprocessor, SIGKILL);
  expect_judge_error("nvcc was killed");
}

TEST_F(Endings, NoRoomForScratchFilesMattersOnlyToNvcc) {
  start(folder_.path() + "/missing", {data("launches.cu"), "-DCOUNT=1"});
  EXPECT_EQ(WEXITSTATUS(runner_->wait()), exit_code(Verdict::wrong_answer));
  if (nvcc_path().empty()) return;
  start(folder_.path() + "/missing", in_nvcc_);
  expect_judge_error("cannot write " + folder_.path() + "/missing");
}

TEST(Scratch, AFolderInUseIsNotSwept) {
  const ScratchFolder folder;
  ScratchFolder::sweep();
  EXPECT_TRUE(std::filesystem::exists(folder.path()));
}

}  // namespace
}  // namespace warpjudge::testing
