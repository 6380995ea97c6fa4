#include "tests/support/workshop.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include "harness/base/strings.hpp"
#include "harness/base/system/installation.hpp"
#include "harness/base/text.hpp"
#include "harness/sandbox/process.hpp"

namespace warpjudge::testing {
namespace {

constexpr std::size_t longest_file = 1 << 20;

}  // namespace

Workshop::Result Workshop::run(const std::string& arguments) const {
  Process shell({"/bin/sh", "-c",
                 R"(cd "$1" && exec env WARPJUDGE_BENCHMARK_BUDGET=0 "$0" )" + arguments,
                 runner_path(), path()});
  const int status = shell.wait();
  EXPECT_TRUE(WIFEXITED(status)) << arguments;
  return {WEXITSTATUS(status), shell.output()};
}

std::string Workshop::read(const std::string& name) const {
  return read_file(path() + "/" + name, longest_file);
}

std::string data_file(const std::string& name) {
  return read_file(test_path("authoring/data/" + name), longest_file);
}

std::string complaints(const ProblemCheck& check) {
  std::string text;
  for (const ProblemCheck::Part& part : check.parts) {
    for (const Claim& claim : part.claims) {
      if (claim.status == Claim::Status::holds) continue;
      text +=
          fmt::format("{} {}: {} {}\n", claim.status == Claim::Status::fails ? "fails" : "doubts",
                      claim.kind, claim.message, claim.hint);
    }
  }
  return text;
}

::testing::AssertionResult says(const std::string& text, const std::string& part) {
  if (contains(text, part)) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << '"' << part << "\" is not in:\n" << text;
}

}  // namespace warpjudge::testing
