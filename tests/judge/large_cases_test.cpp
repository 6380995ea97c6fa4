// Benchmarks' answers on the emulator: in full, at smaller sizes, or not at all.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "harness/base/strings.hpp"
#include "harness/base/text.hpp"
#include "harness/report/formats.hpp"
#include "harness/report/json.hpp"
#include "tests/support/files.hpp"
#include "tests/support/grading.hpp"

namespace warpjudge::testing {
namespace {

using ::testing::HasSubstr;

/// Enough for all of total.json's benchmark, and for a tenth of product.json's.
constexpr double small_budget = 0.1;

Options budgeted(const std::string& problem, double budget, const std::string& define = "") {
  Options options{.problem = test_path("judge/data/" + problem + ".json"),
                  .device = {.kind = DeviceOptions::Kind::emulator, .benchmark_seconds = budget},
                  .seed = 1};
  if (!define.empty()) options.defines = {define};
  return options;
}

Report grade_within(const std::string& problem, double budget, const std::string& define = "") {
  return grade_file(test_path("judge/data/" + problem + ".cu"), budgeted(problem, budget, define));
}

Finding cause_in_benchmark(const Report& report) {
  EXPECT_TRUE(has_verdict(report, Verdict::wrong_answer));
  EXPECT_FALSE(report.performance);
  const Finding* cause = find_kind(report.cases.back().findings, FindingKind::likely_cause);
  return cause == nullptr ? Finding() : *cause;
}

int line_in_total(const std::string& mark) {
  return marked_line(read_file(test_path("judge/data/total.cu"), 1 << 20), mark);
}

TEST(LargeCases, OneThatFitsIsCheckedInFull) {
  const Report report = grade_within("total", small_budget);
  ASSERT_TRUE(has_verdict(report, Verdict::accepted));
  EXPECT_EQ(report.summary, "All 3 cases pass on the emulator.");
  EXPECT_FALSE(report.cases.back().is_reduced);
  EXPECT_EQ(report.cases.back().launches.size(), 2);
  EXPECT_EQ(report.performance->cases.size(), 1);
}

TEST(LargeCases, ACappedGridIsNamed) {
  const Finding cause = cause_in_benchmark(grade_within("total", small_budget, "MOST_BLOCKS=1024"));
  EXPECT_THAT(cause.message, HasSubstr("its 1,024 blocks are too few"));
  EXPECT_EQ(cause.place.line, line_in_total("first stage"));
}

TEST(LargeCases, AStageOfOneBlockIsNamed) {
  const Finding cause = cause_in_benchmark(grade_within("total", small_budget, "NO_LOOP"));
  EXPECT_THAT(cause.message, HasSubstr("cannot take the results of the 1,172 blocks before it"));
  EXPECT_EQ(cause.place.line, line_in_total("second stage"));
}

TEST(LargeCases, AnIndexThatOverflowsIsBlamedOnNeither) {
  const Report report = grade_within("total", small_budget, "INDEX=unsigned short");
  EXPECT_THAT(cause_in_benchmark(report).hint, HasSubstr("an index that overflows"));
}

TEST(LargeCases, ScratchOfAFixedSizeIsOverrun) {
  EXPECT_TRUE(has_verdict(grade_within("total", small_budget, "ROOM=1024"), Verdict::memory_error));
}

TEST(LargeCases, SmallerSizesKeepTheGridsBreadthAndTheLoopsDepth) {
  for (const auto& [define, says] : {std::pair("MOST_X=15", "has 15 × 16 blocks where it needs 16"),
                                     {"MOST_Y=15", "has 16 × 15 blocks where it needs 16"},
                                     {"MOST_TERMS=1000", "only for some sizes"}}) {
    const Report report = grade_within("product", small_budget, define);
    EXPECT_THAT(cause_in_benchmark(report).message, HasSubstr(says));
    EXPECT_EQ(report.cases.back().checked_sizes.size(), 1) << define;
    EXPECT_THAT(report.summary, HasSubstr("K=1024; reduced to "));
  }
}

TEST(LargeCases, ALoopThatOnlyThereNeverEndsIsOverTheTimeLimit) {
  const std::string source = R"(
    __global__ void add(const int* input, int* total, int n) {
      int own = 0;
      for (int i = threadIdx.x; i < n; i = (i + 32) % 290016) own += input[i];
      atomicAdd(total, own);
    }
    extern "C" void solve(const int* input, int* total, int n) {
      cudaMemset(total, 0, sizeof(int));
      add<<<1, 32>>>(input, total, n);
    })";
  EXPECT_TRUE(
      has_verdict(grade_source(source, budgeted("total", small_budget)), Verdict::time_limit));
}

TEST(LargeCases, EveryFormatSaysThatOnlySmallerSizesWereChecked) {
  const Report report = grade_within("product", small_budget);
  ASSERT_TRUE(has_verdict(report, Verdict::accepted));
  EXPECT_EQ(report.performance->cases.size(), 1);
  for (const std::string& name : format_names())
    EXPECT_THAT(format_named(name)->write_one(report, false), HasSubstr("; reduced to ")) << name;

  const nlohmann::json benchmark = nlohmann::json::parse(write_json(report, true))["cases"].back();
  EXPECT_EQ(benchmark["verdict"], "accepted");
  EXPECT_EQ(benchmark["reduced"], true);
  EXPECT_EQ(benchmark["sizes"], nlohmann::json({{"M", 256}, {"N", 256}, {"K", 1024}}));
  ASSERT_EQ(benchmark["checked_sizes"].size(), 2);
  EXPECT_EQ(benchmark["checked_sizes"][0]["K"], 1024);
  EXPECT_EQ(benchmark["checked_sizes"][1]["M"], 256);
  EXPECT_EQ(benchmark["checked_sizes"][1]["N"], 256);
}

TEST(LargeCases, AHiddenOneShowsNoSize) {
  const ScratchFolder folder;
  Options options = budgeted("product", small_budget);
  options.problem = folder.write(
      "p.json", replace_all(read_file(options.problem, 1 << 20), "1024", R"(777, "hidden": true)"));
  const Report report = grade_file(test_path("judge/data/product.cu"), options);
  ASSERT_TRUE(has_verdict(report, Verdict::accepted));
  EXPECT_THAT(report.summary, HasSubstr("case 3 (hidden; reduced)."));
  EXPECT_TRUE(report.cases.back().checked_sizes.empty());
  EXPECT_THAT(report.notes, ::testing::Contains("Case 3 was not checked at its full size."));
}

TEST(LargeCases, ARunThatSkipsWorkGetsNoSpeedWhereItsAnswerIsNotChecked) {
  const std::string source = R"(
    __global__ void multiply(const float* A, const float* B, float* C, int n) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) C[i] = A[i] * B[i];
    }
    extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
      multiply<<<min((M * N + 255) / 256, 4096), 256>>>(A, B, C, M * N);
    })";
  const Report report = grade_source(source, hadamard_on(DeviceOptions::Kind::emulator));
  ASSERT_TRUE(has_verdict(report, Verdict::accepted));
  EXPECT_THAT(report.summary, HasSubstr("but no answer was checked for case 17"));
  EXPECT_TRUE(report.performance->cases.empty());
  EXPECT_THAT(report.notes, ::testing::Contains(HasSubstr("skips part of the work")));
  for (const std::string& name : format_names()) {
    EXPECT_THAT(format_named(name)->write_one(report, false), HasSubstr("no answer was checked"))
        << name;
  }
}

}  // namespace
}  // namespace warpjudge::testing
