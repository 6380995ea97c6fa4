#include <fmt/format.h>

#include <cmath>
#include <set>

#include "harness/problem/prototype.hpp"
#include "tests/problem/loading.hpp"

namespace warpjudge::testing {
namespace {

using Numbers = std::vector<Number>;
using Cover = std::array<std::int64_t, 3>;

TEST(ShortForm, IsOneCaseOfThreeMatrices) {
  const Problem problem =
      load_text(R"({"M": 1, "N": 2, "A": [[1, 2]], "B": [3, 4], "C": [[0.1, 8]]})");
  EXPECT_EQ(problem.name, "p");
  const Signature& signature = problem.signatures.at(0);
  EXPECT_EQ(prototype(signature), "solve(const float* A, const float* B, float* C, int M, int N)");
  EXPECT_FALSE(signature.has_reference());
  EXPECT_EQ(signature.arguments[2].tolerance.absolute, 1e-5);
  EXPECT_EQ(signature.arguments[2].tolerance.relative, 1e-5);
  EXPECT_EQ(signature.block, (Dim3{16, 16, 1}));
  const Case& test = signature.tests.at(0);
  EXPECT_EQ(numbers(test.values[1].given), (Numbers{3, 4}));
  EXPECT_EQ(numbers(test.values[2].expected), (Numbers{0.1, 8}));
  EXPECT_EQ(test.cover, (Cover{2, 1, 1}));
  EXPECT_EQ(test.bytes, 24);
}

TEST(ShortForm, SortsSeveralCasesSmallFirstAndKeepsTies) {
  const auto tests = load_text(R"({"tests": [{"A": [[1, 2]], "B": [1, 2], "C": [1, 4]},
      {"A": [[1], [2]], "B": [1, 2], "C": [1, 4]}, {"A": 3, "B": 3, "C": 9}]})")
                         .signatures[0]
                         .tests;
  EXPECT_EQ(tests.at(0).values[0].shape, (Shape{1, 1}));
  EXPECT_EQ(tests.at(1).values[0].shape, (Shape{1, 2}));
  EXPECT_EQ(tests.at(2).values[0].shape, (Shape{2, 1}));
}

TEST(Format, IntegersKeepEveryBitAndStopAtTheirRange) {
  struct Row {
    const char* type;
    Number least;
    Number most;
  };
  for (const Row& row : {Row{"int8", -128, 127},
                         {"uint8", 0, 255},
                         {"short", -32768, 32767},
                         {"uint16_t", 0, 65535},
                         {"int", -0x1p31L, 0x1p31L - 1},
                         {"unsigned int", 0, 0x1p32L - 1},
                         {"int64", -0x1p63L, 0x1p63L - 1},
                         {"size_t", 0, 0x1p64L - 1}}) {
    const auto text = [&](Number least, Number most) {
      return fmt::format(
          "arguments = [{{name: x, shape: 2, role: inout, type: '{0}'}}], "
          "tests = [{{x: [{1:.0f}, {2:.0f}], expected: [{1:.0f}, {2:.0f}]}}]",
          row.type, least, most);
    };
    const Value value = load_text(text(row.least, row.most)).signatures[0].tests[0].values[0];
    EXPECT_EQ(numbers(value.given), (Numbers{row.least, row.most}));
    EXPECT_EQ(numbers(value.expected), (Numbers{row.least, row.most}));
    EXPECT_TRUE(has(refusal(text(row.least - 1, row.most)), "does not fit"));
    EXPECT_TRUE(has(refusal(text(row.least, row.most + 1)), "does not fit"));
  }
}

TEST(Format, InPlaceWithScalarsPointsAndLimits) {
  const Problem problem = sample("gemm");
  EXPECT_EQ(problem.seed, UINT64_MAX);
  EXPECT_EQ(problem.time_limit_seconds, 1.5);
  EXPECT_EQ(problem.memory_limit_bytes, 64 << 20);
  const Signature& signature = problem.signatures[0];
  EXPECT_EQ(signature.arguments[0].data, (Data{Data::Kind::normal, 0, 1}));
  EXPECT_EQ(signature.arguments[2].data, (Data{Data::Kind::uniform, -1, 1}));
  EXPECT_EQ(signature.arguments[2].indices, (std::vector<std::string>{"row", "column"}));
  EXPECT_EQ(signature.arguments[2].tolerance.relative, 1e-3);
  const Case& first = signature.tests.at(0);
  EXPECT_EQ(numbers(first.values[2].given), Numbers{1});
  EXPECT_EQ(numbers(first.values[2].expected), Numbers{13});
  EXPECT_EQ(numbers(first.values[5].given), Numbers{2});
  EXPECT_EQ(first.bytes, 2 * (2 + 2 + 2 * 1));
  EXPECT_EQ(signature.tests.at(2).points, 3);
  EXPECT_TRUE(signature.tests.at(2).hidden);
}

TEST(Format, AGeneratedScalarIsInRangeDiffersByCaseAndRepeats) {
  const auto alpha = [](std::size_t test) {
    return numbers(sample("gemm").signatures[0].tests.at(test).values[6].given).at(0);
  };
  EXPECT_GE(std::min(alpha(1), alpha(2)), 1);
  EXPECT_LE(std::max(alpha(1), alpha(2)), 2);
  EXPECT_NE(alpha(1), alpha(2));
  EXPECT_EQ(alpha(1), alpha(1));
}

TEST(Format, FourDimensionsAndSeveralOutputs) {
  const Signature signature = sample("pooling").signatures[0];
  const Argument& largest = signature.arguments[1];
  EXPECT_EQ(largest.indices, (std::vector<std::string>{"i", "j", "k", "l"}));
  EXPECT_EQ(largest.tolerance.absolute, 0.25);
  EXPECT_EQ(largest.tolerance.relative, 0);
  EXPECT_EQ(largest.tolerance.scale, "H + W");
  EXPECT_FALSE(largest.starts_zeroed);
  EXPECT_TRUE(signature.arguments[2].starts_zeroed);
  EXPECT_EQ(signature.tests[0].values[1].shape, (Shape{2, 3, 5, 7}));
  EXPECT_EQ(signature.tests[0].cover, (Cover{7, 5, 6}));
}

TEST(Format, OneDimensionLaunchesBlocksOf256AndCountsOperations) {
  const Signature signature = sample("convolution").signatures[0];
  EXPECT_EQ(signature.block, (Dim3{256, 1, 1}));
  EXPECT_EQ(signature.tests.at(1).cover, (Cover{97, 1, 1}));
  EXPECT_EQ(signature.tests.at(1).operations, 2 * 4 * 97);
}

TEST(Format, ACaseMayGenerateAnArrayItsOwnWay) {
  EXPECT_EQ(sample("softmax").signatures[0].tests.at(1).values[0].data,
            (Data{Data::Kind::uniform, 500, 510}));
}

TEST(Format, NamesMayDifferOnlyByCase) {
  const std::string text = R"(arguments = [{name: x, type: int, shape: [N, n], role: output},
      {name: N, type: int}, {name: n, type: int}], reference = "0", tests = [{n: 2, N: 3}])";
  EXPECT_EQ(load_text(text).signatures[0].tests[0].values[0].shape, (Shape{3, 2}));
  EXPECT_TRUE(has(refusal(replaced(text, "n: 2, ", "")), "does not give n"));
}

TEST(Hash, FollowsTheGradingAndNothingElse) {
  const std::string plain = vector_problem("");
  EXPECT_EQ(load_text(vector_problem(R"(title: T, statement: S, aliases: [a], name: b)")).hash,
            load_text(plain).hash);
  const std::vector<std::string> texts{
      plain,
      vector_problem("seed: 0"),
      vector_problem("tolerance: {absolute: 0}"),
      vector_problem("tolerance: {relative: 0}"),
      vector_problem("tolerance: {scale: N}"),
      vector_problem("launch: {block: 32}"),
      vector_problem("launch: {cover: '2 * N'}"),
      vector_problem("limits: {time_seconds: 1}"),
      vector_problem("limits: {memory_mib: 1}"),
      vector_problem("benchmarks: [{N: 4}]"),
      vector_problem("signatures: [{name: s, call: 'f(x, y, N)'}]"),
      replaced(plain, "x[i]", "-x[i]"),
      replaced(plain, "float", "double"),
      replaced(plain, "\"output\"", "output, initial: zero"),
      replaced(plain, "4}", "5}"),
      replaced(plain, "4}", "4, points: 1}"),
      replaced(plain, "4}", "4, x: [1, 2, 3, 4]}"),
      replaced(plain, "4}", "4, x: [1, 2, 3, 5]}"),
      replaced(plain, "4}", "4, x: {constant: 1}}")};
  std::set<std::string> hashes;
  for (const std::string& text : texts)
    EXPECT_TRUE(hashes.insert(load_text(text).hash).second) << text;
}

}  // namespace
}  // namespace warpjudge::testing
