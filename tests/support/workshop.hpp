#pragma once

#include <gtest/gtest.h>

#include <string>

#include "harness/authoring/problem_check.hpp"
#include "tests/support/files.hpp"

namespace warpjudge::testing {

/// An author's folder.
class Workshop : public ScratchFolder {
 public:
  struct Result {
    int code = 0;
    std::string output;
  };

  /// Runs `runner` in this folder, with no budget for benchmarks. A shell reads the arguments.
  Result run(const std::string& arguments) const;

  std::string read(const std::string& name) const;
};

/// A file in tests/authoring/data.
std::string data_file(const std::string& name);

/// Each claim that does not hold, on a line: "fails zeros: writing zeros passes…".
std::string complaints(const ProblemCheck& check);

::testing::AssertionResult says(const std::string& text, const std::string& part);

}  // namespace warpjudge::testing
