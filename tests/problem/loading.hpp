#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "harness/base/error.hpp"
#include "harness/problem/problem.hpp"

namespace warpjudge::testing {

/// Loads the text from a file named p.json.
Problem load_text(const std::string& text);

/// A problem in tests/problem/samples.
Problem sample(const std::string& name);

/// Why the text is no problem, from "p.json" on. Empty if it loads.
std::string refusal(const std::string& text);

/// A valid problem with the arguments (x, y, N), and these keys added.
std::string vector_problem(const std::string& keys);

std::vector<Number> numbers(const std::optional<Array>& array);

std::string replaced(std::string text, const std::string& from, const std::string& to);

::testing::AssertionResult has(const std::string& text, const std::string& part);

/// The message of the invalid_request that the call throws. Empty if it throws none.
template <typename Call>
std::string request_error(Call call) {
  try {
    call();
  } catch (const Error& error) {
    EXPECT_EQ(error.verdict(), Verdict::invalid_request);
    return error.what();
  }
  return "";
}

}  // namespace warpjudge::testing
