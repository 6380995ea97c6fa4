// A submission that is right only by luck fails on both devices.

#include "harness/base/text.hpp"
#include "tests/support/files.hpp"
#include "tests/support/grading.hpp"

namespace warpjudge::testing {
namespace {

Report grade_luck(DeviceOptions::Kind device, const std::string& variant) {
  Options options = hadamard_on(device);
  options.problem = test_path("judge/data/luck.json");
  options.defines = {"VARIANT=" + variant};
  return grade_file(test_path("judge/data/luck.cu"), options);
}

using Luck = OnEachDevice;
WARPJUDGE_ON_EACH_DEVICE(Luck);

TEST_P(Luck, IsNotNeededByRetriesPaddingOrRacesThatTheProblemAllows) {
  for (const char* variant : {"retried_swap", "racy_flag"}) {
    const Report report = grade_luck(GetParam(), variant);
    EXPECT_TRUE(has_verdict(report, Verdict::accepted)) << variant;
    EXPECT_NE(finding_of(report, "uninitialised_read"), nullptr) << variant;
  }
}

TEST_P(Luck, IsFoundWithItsCauseAndLine) {
  const std::string source = read_file(test_path("judge/data/luck.cu"), 1 << 20);
  for (const auto& [variant, verdict, kind, mark] :
       {std::tuple("lost_update", Verdict::data_race, "order_dependent", "lost_update"),
        {"block_order", Verdict::data_race, "order_dependent", "block_order"},
        {"late_race", Verdict::data_race, "data_race", "late_race"},
        {"uncleared", Verdict::wrong_answer, "uninitialised_read", "total"},
        {"partly_cleared", Verdict::wrong_answer, "uninitialised_read", "total"},
        {"unset_variable", Verdict::wrong_answer, "uninitialised_read", "mine"}}) {
    const Report report = grade_luck(GetParam(), variant);
    ASSERT_TRUE(has_verdict(report, verdict)) << variant;
    const Finding* error = first_error(report.cases.at(0).findings);
    ASSERT_NE(error, nullptr) << variant;
    EXPECT_EQ(name(error->kind), kind) << variant;
    const int line = marked_line(source, mark);
    EXPECT_TRUE(error->place.line == line || error->related.value_or(Place()).line == line)
        << variant;
  }
}

}  // namespace
}  // namespace warpjudge::testing
