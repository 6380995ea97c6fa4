#include "harness/problem/formula.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace warpjudge {
namespace {

TEST(Formula, MeansWhatItMeansInC) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    const int a = static_cast<int>(random() % 41) - 20;
    const int b = static_cast<int>(random() % 41) - 20;
    const int c = static_cast<int>(random() % 9) + 1;
    const Scalars scalars{{"a", {Number(a)}}, {"b", {Number(b)}}, {"c", {Number(c)}}};
    EXPECT_EQ(evaluate("a - b - c * 2", scalars), a - b - c * 2);
    EXPECT_EQ(evaluate("(a+2*b-c)/c+1", scalars), (a + 2 * b - c) / c + 1);
    EXPECT_EQ(evaluate("-a % c * b", scalars), -a % c * b);
    EXPECT_EQ(evaluate("a / 2.0", scalars), a / 2.0);
    EXPECT_EQ(evaluate("a <= b || a > c && !b", scalars), a <= b || (a > c && b == 0));
    EXPECT_EQ(evaluate("a < b != b >= c", scalars), (a < b) != (b >= c));
    EXPECT_EQ(evaluate("b != 0 && a % b == 0", scalars), b != 0 && a % b == 0);
    EXPECT_EQ(evaluate("b == 0 ? 7 : a < 0 ? a / b : c", scalars), b == 0 ? 7 : a < 0 ? a / b : c);
    EXPECT_EQ(evaluate("max(a, min(b, c))", scalars), std::max(a, std::min(b, c)));
  }
}

TEST(Formula, OverflowAndDivisionByZeroNeverGiveANumber) {
  for (const char* formula : {"1 / 0", "1 % 0", "4294967296 * 4294967296 / 2", "max(1 / 0, 1)",
                              "1 / 0 > 1", "1 / 0 ? 1 : 1"}) {
    EXPECT_TRUE(std::isnan(evaluate(formula, {}))) << formula;
  }
  EXPECT_EQ(evaluate("4294967296 * 4294967295 + 1", {}), 0x1p64L - 0x1p32L + 1);
}

}  // namespace
}  // namespace warpjudge
