#include "harness/problem/smaller_cases.hpp"

#include <fmt/format.h>

#include <random>

#include "harness/problem/catalog.hpp"
#include "harness/problem/load.hpp"
#include "tests/problem/loading.hpp"

namespace warpjudge::testing {
namespace {

using Sides = std::array<std::int64_t, 3>;

/// M, N and K of each stand-in for the last of a matrix product's cases.
std::vector<Sides> product_ladder(const std::vector<Sides>& cases, Spare spare) {
  const auto spelt = [](const Sides& sides) {
    return fmt::format(R"({{"M": {}, "N": {}, "K": {}}})", sides[0], sides[1], sides[2]);
  };
  std::string tests;
  for (std::size_t i = 0; i + 1 < cases.size(); ++i) tests += (i > 0 ? "," : "") + spelt(cases[i]);
  const Problem problem = load_text(R"json({"arguments": [
      {"name": "M", "type": "int"}, {"name": "N", "type": "int"}, {"name": "K", "type": "int"},
      {"name": "A", "type": "float", "shape": ["M", "K"]},
      {"name": "B", "type": "float", "shape": ["K", "N"]},
      {"name": "C", "type": "float", "shape": ["M", "N"], "role": "output"}],
    "reference": "sum(k, K, A[i * K + k] * B[k * N + j])", "tests": [)json" +
                                    tests + R"(], "benchmarks": [)" + spelt(cases.back()) + "]}");
  const Signature& signature = problem.signatures.front();
  std::vector<Sides> ladder;
  for (const Case& each : smaller_cases(signature, signature.benchmarks.front(), spare)) {
    Sides& sides = ladder.emplace_back();
    for (std::size_t i = 0; i < sides.size(); ++i)
      sides[i] = static_cast<std::int64_t>(each.values[i].given->at(0));
  }
  return ladder;
}

TEST(SmallerCases, ShrinkWhatIsSparedLast) {
  const std::vector<Sides> cases{{1, 2, 3}, {7, 5, 2}, {2048, 1024, 512}};
  EXPECT_EQ(product_ladder(cases, Spare::nothing).at(0), (Sides{1024, 1024, 512}));
  EXPECT_EQ(product_ladder(cases, Spare::breadth).at(6), (Sides{2048, 1024, 4}));
  EXPECT_EQ(product_ladder(cases, Spare::depth).at(16), (Sides{4, 4, 512}));
}

TEST(SmallerCases, KeepARaggedEdge) {
  EXPECT_EQ(product_ladder({{1, 2, 3}, {7, 5, 2}, {4097, 31, 9}}, Spare::nothing).at(0),
            (Sides{2049, 31, 9}));
}

TEST(SmallerCases, KeepWhatAllCasesHaveInCommon) {
  std::mt19937 random(1);
  for (int round = 0; round < 40; ++round) {
    const std::int64_t factor = 1 + random() % 12;
    const bool is_square = random() % 2 == 0;
    std::vector<Sides> cases;
    for (const unsigned most : {3, 9, 20, 300}) {
      const std::int64_t rows = factor * (1 + random() % most);
      const std::int64_t more = 1 + random() % most;
      cases.push_back({rows, is_square ? rows : more, rows + more});
    }
    for (const Spare spare : {Spare::nothing, Spare::breadth, Spare::depth}) {
      Sides last = cases.back();
      for (const Sides& sides : product_ladder(cases, spare)) {
        const auto [rows, columns, terms] = sides;
        EXPECT_EQ(rows % factor, 0) << round;
        EXPECT_LT(rows, terms) << round;
        EXPECT_EQ(columns, is_square ? rows : terms - rows) << round;
        EXPECT_LT(rows + columns + terms, last[0] + last[1] + last[2]) << round;
        last = sides;
      }
    }
  }
}

TEST(SmallerCases, GoFarDownForEveryBundledBenchmark) {
  for (const std::string& file : problem_files("")) {
    const Problem problem = load_problem(file);
    for (const Signature& signature : problem.signatures) {
      for (const Case& benchmark : signature.benchmarks) {
        const std::vector<Case> ladder = smaller_cases(signature, benchmark, Spare::depth);
        ASSERT_FALSE(ladder.empty()) << file << " " << signature.name;
        EXPECT_LE(ladder.back().bytes, 1 << 20) << file << " " << signature.name;
      }
    }
  }
}

}  // namespace
}  // namespace warpjudge::testing
