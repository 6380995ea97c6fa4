#include "harness/problem/custom_case.hpp"

#include <random>

#include "harness/problem/catalog.hpp"
#include "harness/problem/load.hpp"
#include "tests/problem/loading.hpp"
#include "tests/support/files.hpp"

namespace warpjudge::testing {
namespace {

using Numbers = std::vector<Number>;

Signature matrix_add(std::size_t index = 0) {
  return load_problem(find_problem("matrix-add", "")).signatures.at(index);
}

TEST(Size, TakesEachSpelling) {
  for (const char* size :
       {"4097x1023", "4097X1023", "4097 × 1023", "M=4097,N=1023", "n=1023 m=4097"}) {
    const Case test = case_of_size(matrix_add(), size);
    EXPECT_EQ(test.values[2].shape, (Shape{4097, 1023})) << size;
    EXPECT_EQ(test.cover[0], 1023);
    EXPECT_FALSE(test.values[0].given);
  }
  EXPECT_EQ(case_of_size(matrix_add(), "1e3").values[0].shape, (Shape{1000, 1000}));
}

TEST(Size, RefusesWhatIsNoSize) {
  for (const char* size :
       {"", "x", "4x", "0", "-4x4", "2.5", "1x2x3", "1,024", "big", "M=4", "Q=4", "A=1,M=1,N=1",
        "M=1,M=2", "99999999999", "2000000000x2000000000", "\xff"}) {
    EXPECT_TRUE(request_error([&] { case_of_size(matrix_add(), size); }).starts_with("--size "))
        << size;
  }
  const Signature literal = load_text("A = 1, B = 1, C = 1").signatures[0];
  EXPECT_TRUE(has(request_error([&] { case_of_size(literal, "4"); }), "no reference"));
  EXPECT_TRUE(has(request_error([] { case_of_size(sample("convolution").signatures[0], "3x4"); }),
                  "needs K <= N"));
}

TEST(Size, ASquareOnlySignatureTakesOnlySquares) {
  EXPECT_EQ(case_of_size(matrix_add(1), "8").values[0].shape, (Shape{8, 8}));
  EXPECT_EQ(case_of_size(matrix_add(1), "8x8").values[0].shape, (Shape{8, 8}));
  EXPECT_TRUE(has(request_error([] { case_of_size(matrix_add(1), "8x9"); }), "M must equal N"));
}

TEST(Size, OtherScalarsComeFromTheLargestVisibleCase) {
  const Signature gemm = sample("gemm").signatures[0];
  const Case test = case_of_size(gemm, "2x3x4");
  EXPECT_EQ(test.values[0].shape, (Shape{2, 4}));
  EXPECT_EQ(numbers(test.values[7].given), Numbers{0.5});
  EXPECT_EQ(numbers(case_of_size(gemm, "M=1,N=1,K=1,beta=3").values[7].given), Numbers{3});
}

TEST(Input, IsAFileOrJsonOrPasted) {
  const ScratchFolder folder;
  const std::string json = R"({"A": [[1,2]], "B": [[3,4]]})";
  for (const std::string& input : {json, folder.write("N=2 é.json", json),
                                   std::string("M = 1, N = 2, A = [1, 2], B = [3, 4]")}) {
    const Case test = case_of_input(matrix_add(), input);
    EXPECT_EQ(test.values[2].shape, (Shape{1, 2}));
    EXPECT_EQ(numbers(test.values[1].given), (Numbers{3, 4}));
    EXPECT_FALSE(test.values[2].expected);
  }
}

TEST(Input, NeedsNoOutputsEvenWithoutAReference) {
  const Signature literal = load_text("A = 1, B = 1, C = 1").signatures[0];
  EXPECT_FALSE(case_of_input(literal, "A = 2, B = 3").values[2].expected);
  EXPECT_EQ(numbers(case_of_input(literal, "A = 2, B = 3, C = 6").values[2].expected), Numbers{6});
}

TEST(Input, FaultsNameTheirPlace) {
  const auto error = [](const std::string& input) {
    return request_error([&] { case_of_input(matrix_add(), input); });
  };
  EXPECT_TRUE(has(error("A = [[1, 2]], B = [[3]]"), "--input:1:19: B: this array is 1 × 1"));
  EXPECT_TRUE(has(error("A = 1, hidden = true"), "unknown key \"hidden\""));
  EXPECT_TRUE(has(error("missing.json"), "cannot read missing.json"));
  EXPECT_TRUE(has(error(""), "empty"));
}

TEST(Input, TextFromElsewhereCannotNameFiles) {
  EXPECT_EQ(numbers(case_of_text(matrix_add(), "A = 2, B = 3").values[0].given), Numbers{2});
  EXPECT_TRUE(
      has(request_error([] { case_of_text(matrix_add(), "A = a.npy"); }), "cannot be named"));
  const ScratchFolder folder;
  EXPECT_NE(request_error([&] { case_of_text(matrix_add(), folder.write("a", "A = 2, B = 3")); }),
            "");
}

TEST(Input, ArraysImplySizesThroughFormulas) {
  const Signature square = matrix_add(1);
  const Signature convolution = sample("convolution").signatures[0];
  const auto ones = [](int count) {
    std::string list = "[";
    for (int i = 0; i < count; ++i) list += "1,";
    return list + "]";
  };
  std::mt19937 random(1);
  for (int round = 0; round < 30; ++round) {
    const int n = static_cast<int>(random() % 30) + 1;
    const int k = static_cast<int>(random() % 30) + 1;
    EXPECT_EQ(case_of_text(square, "A = " + ones(n * n)).values[1].shape, (Shape{n, n}));
    const std::string text =
        "signal = {constant: 1}, kernel = " + ones(k) + ", output = " + ones(n);
    EXPECT_EQ(case_of_text(convolution, text).values[0].shape, Shape{n + k - 1});
  }
  EXPECT_NE(request_error([&] { case_of_text(square, "A = " + ones(5)); }), "");
}

}  // namespace
}  // namespace warpjudge::testing
