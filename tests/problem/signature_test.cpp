#include "harness/problem/load.hpp"
#include "harness/problem/prototype.hpp"
#include "tests/problem/loading.hpp"
#include "tests/support/files.hpp"

namespace warpjudge::testing {
namespace {

using Numbers = std::vector<Number>;

std::string square_problem(const std::string& tests) {
  return R"(reference = "A[i * N + j]", tests = )" + tests +
         R"*(, signatures = [{name: square, call: "solve(A, B, C, N)", arguments: {M: {value: N}}}])*";
}

TEST(Signatures, AListedOneMayStandInForTheDefault) {
  const Problem problem =
      load_text(vector_problem("signatures: [{name: site, call: 'solve(x, y, N)'}]"));
  ASSERT_EQ(problem.signatures.size(), 1);
  EXPECT_EQ(problem.signatures[0].name, "site");
}

TEST(Signatures, ACallMayBeAWholePrototype) {
  const Problem problem =
      load_text(vector_problem("signatures: [{name: s, call: 'f(unsigned long N, const float* "
                               "__restrict__ x, float *y)'}]"));
  EXPECT_EQ(prototype(problem.signatures.at(1)), "f(size_t N, const float* x, float* y)");
}

TEST(Signatures, SquareOnlyMakesGeneratedCasesSquareAndKeepsLiteralsThatFit) {
  const auto tests = load_text(square_problem(R"([{M: 1, N: 1, A: 2, B: 3, C: 2},
      {A: [[1, 2]], B: [[1, 2]], C: [[1, 2]]}, {M: 9, N: 5}, {M: 5, N: 5}, {M: 2, N: 7}])"))
                         .signatures.at(1)
                         .tests;
  ASSERT_EQ(tests.size(), 3);
  EXPECT_EQ(numbers(tests[0].values[2].expected), Numbers{2});
  EXPECT_EQ(tests[1].values[0].shape, (Shape{5, 5}));
  EXPECT_EQ(tests[2].values[0].shape, (Shape{7, 7}));
}

TEST(Signatures, PointsAreNeverLost) {
  const auto tests = load_text(square_problem("[{M: 9, N: 5, points: 2}, {M: 5, N: 5, points: 3}]"))
                         .signatures.at(1)
                         .tests;
  ASSERT_EQ(tests.size(), 1);
  EXPECT_EQ(tests[0].points, 5);
  EXPECT_TRUE(
      has(refusal(square_problem("[{A: [[1, 2]], points: 2}]")), "has points but does not fit"));
}

TEST(Signatures, OtherMathsKeepsStatedInputsButNotOutputs) {
  const Signature padded = sample("convolution").signatures.at(1);
  ASSERT_EQ(padded.tests.size(), 2);
  EXPECT_EQ(numbers(padded.tests[0].values[0].given), (Numbers{1, 2, 3, 4}));
  EXPECT_EQ(padded.tests[0].values[2].shape, Shape{4});
  EXPECT_FALSE(padded.tests[0].values[2].expected);
  EXPECT_EQ(numbers(padded.tests[1].values[4].given), Numbers{5});
}

TEST(Signatures, AnotherConstantDropsStatedOutputs) {
  const Problem problem = load_text(R"*(arguments = [{name: y, type: float, shape: 1, role: output},
      {name: eps, type: float, value: 1}], reference = eps, tests = [{y: 1}],
      signatures = [{name: s, call: "f(y)", arguments: {eps: {value: 2}}}])*");
  EXPECT_TRUE(problem.signatures.at(0).tests.at(0).values[0].expected);
  EXPECT_FALSE(problem.signatures.at(1).tests.at(0).values[0].expected);
}

TEST(Signatures, AShapeArrayAndScalarsFollowFromOthers) {
  const Signature signature = sample("softmax").signatures.at(1);
  EXPECT_EQ(
      prototype(signature),
      "solution(const float* input, int dim, float* output, const size_t* shape, size_t ndim)");
  EXPECT_TRUE(signature.arguments.back().host_readable);
  EXPECT_EQ(numbers(signature.tests.at(0).values.back().given), (Numbers{3, 5}));
  EXPECT_EQ(numbers(signature.tests.at(1).values.back().given), (Numbers{3, 5, 7}));
  EXPECT_EQ(signature.tests.at(1).values[0].shape, Shape{105});
}

TEST(Signatures, AListReplacesTheArguments) {
  const Problem problem = load_text(
      vector_problem(R"*(tolerance: {absolute: 0}, signatures: [{name: s, call: "f(data, N)",
      arguments: [{name: data, type: int, shape: N, role: inout}, {name: N, type: int}], reference: "data[i]"}])*"));
  const Signature& signature = problem.signatures.at(1);
  EXPECT_EQ(prototype(signature), "f(int* data, int N)");
  EXPECT_EQ(signature.arguments[0].data, (Data{Data::Kind::integers, -100, 100}));
  EXPECT_EQ(signature.tests.at(0).bytes, 32);
}

TEST(Signatures, AReferenceFileKeepsItsOwnArguments) {
  const ScratchFolder folder;
  folder.write("whole.cu", "\xef\xbb\xbf// one\r\n");
  const auto load = [&](const std::string& arguments) {
    const std::string text =
        vector_problem("signatures: [{name: s, call: 'f(x, y)', arguments: " + arguments + "}]");
    return load_problem(folder.write("p.json", replaced(text, "x[i]", "whole.cu")));
  };
  const Problem problem = load("{half_N: {type: int, value: 'N / 2'}}");
  const Signature& signature = problem.signatures.at(1);
  EXPECT_TRUE(signature.has_reference());
  EXPECT_EQ(signature.reference_source, "// one\n");
  EXPECT_EQ(signature.reference_arguments, 3);
  EXPECT_EQ(signature.arguments.size(), 4);
  EXPECT_THROW(load("{x: {type: double}}"), Error);
  folder.write("whole.cu", "// two\n");
  EXPECT_NE(load("{half_N: {type: int, value: 'N / 2'}}").hash, problem.hash);
}

}  // namespace
}  // namespace warpjudge::testing
