#include <gtest/gtest.h>

#include <numeric>

#include "tests/support/rig.hpp"

namespace warpjudge::testing {
namespace {

using Order = Variation::Order;
constexpr std::array all_orders{Order::usual, Order::reversed, Order::interleaved, Order::shuffled};
/// Where the kernels of orders.cu keep their data.
constexpr std::size_t data_start = 64;

struct Varied {
  /// Gives the data.
  std::vector<int> run(const std::string& kernel, const Variation& variation, unsigned blocks,
                       int slip) {
    meter = {.limit = 50'000'000};
    rig.device->vary(variation);
    const Address out = rig.buffer("out", std::vector<int>(1024));
    findings = rig.run(kernel, {blocks}, {64}, out, slip);
    return rig.read<int>(out + 4 * data_start, blocks + 1);
  }

  WorkMeter meter;
  Rig rig{ptx_of("orders.cu"), {.meter = &meter}};
  std::vector<Finding> findings;
};

TEST(Variations, RunEachBlockOnceAndRepeatWithTheirSeed) {
  Varied varied;
  for (const unsigned blocks : {1, 2, 33, 97, 300}) {
    for (const Order order : all_orders) {
      const Variation variation{order, blocks * 0x9e3779b97f4a7c15};
      std::vector<int> tickets = varied.run("takes_ticket", variation, blocks, 0);
      EXPECT_EQ(varied.run("takes_ticket", variation, blocks, 0), tickets);
      tickets.pop_back();
      if (blocks > 2) {
        EXPECT_EQ(std::ranges::is_sorted(tickets), order == Order::usual);
      }
      std::vector<int> numbers(blocks);
      std::iota(numbers.begin(), numbers.end(), 0);
      EXPECT_TRUE(std::ranges::is_permutation(tickets, numbers));
    }
  }
}

TEST(Variations, LeaveRightKernelsRight) {
  Varied varied;
  for (const Order order : all_orders) {
    for (const std::uint64_t seed : {1, 2}) {
      for (const auto& [kernel, at, expected] : {std::tuple("relay", 40, 40),
                                                 {"locks", 0, 160},
                                                 {"atomic_total", 1, 40},
                                                 {"count_blocks", 0, 40},
                                                 {"waits_under_lock", 0, 40},
                                                 {"meets_all", 0, 40}}) {
        EXPECT_EQ(varied.run(kernel, {order, seed}, 40, 0).at(at), expected) << kernel;
        ASSERT_EQ(describe(varied.findings), "") << kernel;
        EXPECT_TRUE(varied.rig.device->take_order_dependence()) << kernel;
      }
    }
  }
  varied.run("volatile_total", {}, 4, 0);
  EXPECT_FALSE(varied.rig.device->take_order_dependence());
}

TEST(Variations, BreakKernelsThatHaveNoRaceButTrustInTheOrder) {
  Varied varied;
  for (const int slip : {1, 2, 3, 4, 5}) {
    EXPECT_EQ(varied.run("count_blocks", {}, 4, slip).at(0), 4) << slip;
    EXPECT_EQ(verdict_of(varied.findings), Verdict::accepted) << describe(varied.findings);
    EXPECT_LT(varied.run("count_blocks", {Order::interleaved}, 4, slip).at(0), 4) << slip;
  }
}

TEST(Variations, FindWaitsThatNeverEnd) {
  for (const auto& [kernel, order] :
       {std::pair("meets_all", Order::interleaved), {"clobbers_flag", Order::shuffled}}) {
    Varied varied;
    varied.run(kernel, {}, 30, 1);
    EXPECT_EQ(verdict_of(varied.findings), Verdict::accepted) << describe(varied.findings);
    varied.run(kernel, {order, 2}, 30, 1);
    EXPECT_NE(find_kind(varied.findings, FindingKind::barrier_deadlock), nullptr)
        << describe(varied.findings);
  }
}

TEST(Variations, PutGarbageInWhatIsUnwrittenAndNowhereElse) {
  Rig rig(ptx_of("orders.cu"));
  const auto found = [&](const std::string& mark) {
    rig.device->vary({.garbage = ~std::uint64_t{0},
                      .garbage_line = mark.empty() ? 0 : line_of("orders.cu", mark)});
    const Address out = rig.blank<int>("out", 4);
    const Address half_cleared = rig.blank<int>("blank", 2);
    rig.device->fill(half_cleared, 0, 6);
    EXPECT_EQ(rig.run("finds_garbage", {1}, {1}, out, half_cleared, 2).size(), 3);
    return rig.read<unsigned>(out, 4);
  };
  using Words = std::vector<unsigned>;
  EXPECT_EQ(found(""), (Words{0xffff0000, ~0U, ~0U, ~0U}));
  EXPECT_EQ(found("global garbage"), (Words{0xffff0000, 0x4b4b4b4b, 0, 0}));
  EXPECT_EQ(found("local garbage"), (Words{0, 0x4b4b4b4b, ~0U, 0}));
}

TEST(LocalArrays, AreEachHeldToTheirOwnBounds) {
  for (const auto& [first, second] : {std::pair(7, 0), {8, 0}, {-1, 0}, {0, 8}, {0, -1}}) {
    Rig rig(ptx_of("orders.cu"));
    const Address out = rig.buffer("out", std::vector<int>(8));
    EXPECT_EQ(verdict_of(rig.run("overruns_its_array", {1}, {1}, out, first, second)),
              first == 7 ? Verdict::accepted : Verdict::memory_error)
        << first << " " << second;
  }
}

}  // namespace
}  // namespace warpjudge::testing
