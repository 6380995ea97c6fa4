#include <cmath>
#include <random>

#include "harness/base/text.hpp"
#include "harness/problem/load.hpp"
#include "tests/problem/loading.hpp"
#include "tests/support/files.hpp"

namespace warpjudge::testing {
namespace {

std::string clean() {
  return R"({
  "M": 2, "N": 2,
  "A": [[1, 0.1], [-3, 4]], "B": [[5, 6], [7, 8]],
  "C": [[5, 0.6], [-21, 32]]
})";
}

std::string utf16(const std::string& ascii, bool big_endian) {
  std::string bytes = big_endian ? "\xfe\xff" : "\xff\xfe";
  for (const char letter : ascii)
    bytes += big_endian ? std::string{0, letter} : std::string{letter, 0};
  return bytes;
}

std::string npy(const std::string& header, const std::string& data) {
  return std::string("\x93NUMPY\1\0", 8) + std::string{static_cast<char>(header.size()), 0} +
         header + data;
}

TEST(Saving, EveryWayGivesTheCleanFormsProblem) {
  const std::vector<std::string> texts{
      "\xef\xbb\xbf" + clean(),
      "```json\n" + clean() + "\n```\n",
      utf16(clean(), true),
      utf16(replaced(clean(), "\n", "\r\n"), false),
      replaced(clean(), "\n", "\r"),
      replaced(clean(), "\n", " // caf\xe9 \"\n"),
      replaced(clean(), "\n", "# it's\n"),
      replaced(clean(), ",", "/* ] */,/**/"),
      replaced(clean(), " ", "\u00a0"),
      replaced(replaced(clean(), "]", ",]"), "\n}", ", // end\n};"),
      replaced(clean(), "\"M\": 2", "\"M\": 2.0"),
      replaced(clean(), "\"M\": 2", R"("M": " 2")"),
      replaced(clean(), "\"M\": 2", "\"m\": 2e0"),
      replaced(clean(), "\"C\"", "\"Expected\""),
      replaced(clean(), "\"C\"", "\"\\u0043\""),
      replaced(clean(), "\"C\"", "“C”"),
      replaced(clean(), R"("M": 2, "N": 2,)", ""),
      replaced(replaced(replaced(replaced(clean(), "\"M\": 2,", ""), "[[", "["), "]]", "]"), "], [",
               ", "),
      replaced(clean(), "\"", "'"),
      replaced(clean(), "\"", ""),
      replaced(clean(), "[1, 0.1]", "[+1., .1f]"),
      replaced(clean(), "0.6", "\"0.6\""),
      replaced(clean(), "-", "−"),
      "{\"tests\": [" + clean() + "]}",
      "M = 2, N = 2, A = [[1, 0.1], [-3, 4]], B = [[5, 6], [7, 8]], C = [[5, 0.6], [-21, 32]]",
      "Input: A = [[1, 0.1], [-3, 4]]\n B = [5, 6, 7, 8];\nOutput:\nC = [5, 0.6, -21, 32]"};
  const std::string hash = load_text(clean()).hash;
  for (const std::string& text : texts) {
    ASSERT_EQ(refusal(text), "") << text;
    EXPECT_EQ(load_text(text).hash, hash) << text;
  }
}

TEST(Saving, NanAndInfinities) {
  const Case test =
      load_text(R"({"A": [[NaN, Infinity, -Infinity]], "B": ["nan", "inf", -inf], "C": [1, 2, 3]})")
          .signatures[0]
          .tests[0];
  for (const Value& value : {test.values[0], test.values[1]}) {
    EXPECT_TRUE(std::isnan(numbers(value.given).at(0)));
    EXPECT_EQ(numbers(value.given).at(1), INFINITY);
    EXPECT_EQ(numbers(value.given).at(2), -INFINITY);
  }
}

TEST(Saving, TextKeepsWhatLooksLikeSyntax) {
  EXPECT_EQ(load_text(vector_problem(R"("title": "a // b, ] /* # 'é' \" NaN")")).title,
            R"(a // b, ] /* # 'é' " NaN)");
  EXPECT_EQ(load_text(vector_problem(R"(Statement: ['it\'s "so"', b])")).statement,
            "it's \"so\"\nb");
}

TEST(Saving, NpyFilesInAnyOrderAndType) {
  const ScratchFolder folder;
  const std::string path =
      folder.write("données 1/p.json", "A = 'a b.npy', B = [1, 2, 3, 4, 5, 6], C = 'a b.npy'");
  const auto write = [&](const std::string& type, const std::string& fortran,
                         const std::string& data) {
    folder.write("données 1/a b.npy", npy("{'descr': '" + type + "', 'fortran_order': " + fortran +
                                              ", 'shape': (2, 3), }\n",
                                          data));
  };
  const auto expect_one_to_six = [&] {
    const Case test = load_problem(path).signatures[0].tests[0];
    EXPECT_EQ(test.values[0].shape, (Shape{2, 3}));
    EXPECT_EQ(numbers(test.values[0].given), (std::vector<Number>{1, 2, 3, 4, 5, 6}));
    EXPECT_EQ(numbers(test.values[2].expected), numbers(test.values[0].given));
  };
  const std::array<float, 6> floats{1, 2, 3, 4, 5, 6};
  write("<f4", "False", {reinterpret_cast<const char*>(floats.data()), sizeof floats});
  expect_one_to_six();
  write("|u1", "True", {1, 4, 2, 5, 3, 6});
  expect_one_to_six();
  write(">i2", "False", {0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6});
  expect_one_to_six();
  write("|u1", "False", "short");
  EXPECT_THROW(load_problem(path), Error);
  write("<c8", "False", std::string(48, 0));
  EXPECT_THROW(load_problem(path), Error);
}

TEST(Saving, DamagedFilesLoadOrGetAMessageWithAPlace) {
  const std::vector<std::string> pieces{
      "",  "{", "}",    "[", "]",    ",", ":",    "\"", "'",           "\\",   "/*", "\n",
      "0", "-", "1e99", "N", "null", "(", "\xff", "/",  "99999999999", "[[]]", "{}"};
  std::mt19937 random(1);
  int refused = 0;
  for (const char* name : {"softmax", "convolution", "gemm", "pooling"}) {
    const std::string whole = read_file(test_path("problem/samples/") + name + ".json", 1 << 20);
    for (int round = 0; round < 1000; ++round) {
      std::string text = whole;
      const std::size_t at = random() % text.size();
      const std::size_t length = random() % 50 == 0 ? text.size() : random() % 4;
      const std::string message =
          refusal(text.replace(at, length, pieces[random() % pieces.size()]));
      if (message.empty()) continue;
      ++refused;
      ASSERT_TRUE(message.starts_with("p.json:") && std::isdigit(message[7]) != 0) << message;
      ASSERT_EQ(valid_utf8(message), message);
    }
  }
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace warpjudge::testing
