#include "tests/problem/loading.hpp"

#include "harness/problem/load.hpp"
#include "tests/support/files.hpp"

namespace warpjudge::testing {

Problem load_text(const std::string& text) {
  const ScratchFolder folder;
  return load_problem(folder.write("p.json", text));
}

Problem sample(const std::string& name) {
  return load_problem(test_path("problem/samples/" + name + ".json"));
}

std::string refusal(const std::string& text) {
  try {
    load_text(text);
  } catch (const Error& error) {
    EXPECT_EQ(error.verdict(), Verdict::invalid_problem);
    const std::string message = error.what();
    return message.substr(message.find("p.json"));
  }
  return "";
}

std::string vector_problem(const std::string& keys) {
  return R"({"arguments": [{"name": "x", "type": "float", "shape": ["N"]},
    {"name": "y", "type": "float", "shape": ["N"], "role": "output"}, {"name": "N", "type": "int"}],
    "reference": "x[i]", "tests": [{"N": 4}], )" +
         keys + "}";
}

std::vector<Number> numbers(const std::optional<Array>& array) {
  std::vector<Number> result;
  for (std::size_t i = 0; array && i < array->size(); ++i) result.push_back(array->at(i));
  return result;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  EXPECT_TRUE(has(text, from));
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

::testing::AssertionResult has(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "<" << text << "> lacks <" << part << ">";
}

}  // namespace warpjudge::testing
