#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "tests/support/rig.hpp"

namespace warpjudge::testing {
namespace {

constexpr int size = 2100;

TEST(Unwritten, IsKnownByteByByteOnAnyNumberOfThreads) {
  const std::string ptx = ptx_of("bytes.cu");
  for (const int threads : {1, 4}) {
    Rig rig(ptx, {.threads = threads});
    const Address bytes = rig.blank<char>("bytes", size);
    const Address result = rig.blank<int>("result", 1);
    std::vector<int> places(size);
    std::iota(places.begin(), places.end(), 0);
    std::shuffle(places.begin(), places.end(), std::mt19937(5));
    // Blocks share words, so an attempt to run them side by side is rolled back.
    constexpr int each = 500;
    for (const int start : {0, each}) {
      const std::vector<int> some(places.begin() + start, places.begin() + start + each);
      EXPECT_EQ(describe(rig.run("write_bytes", {each}, {1}, rig.buffer("places", some), bytes)),
                "");
    }
    for (int i = 0; i < size; ++i) {
      ASSERT_EQ(rig.run("read_byte", {1}, {1}, bytes, places[i], result).empty(), i < 2 * each)
          << "byte " << places[i];
    }
    rig.device->fill(bytes, 0, size - 4);
    for (int place = 0; place < size - 4; place += 7)
      ASSERT_EQ(describe(rig.run("read_byte", {1}, {1}, bytes, place, result)), "");
  }
}

TEST(Unwritten, IsFoundInARangeThatTheHostReads) {
  Rig rig(ptx_of("bytes.cu"));
  std::mt19937 random(5);
  for (int round = 0; round < 200; ++round) {
    const Address words = rig.blank<int>("words", size);
    const std::uint64_t hole = random() % size;
    rig.device->fill(words, 0, 4 * hole);
    rig.device->fill(words + 4 * hole + 4, 0, 4 * (size - hole - 1));
    const std::uint64_t start = random() % size;
    const std::uint64_t end = start + 1 + random() % (size - start);
    EXPECT_EQ(rig.device->first_unwritten(words + 4 * start, 4 * (end - start)),
              start <= hole && hole < end ? std::optional(words + 4 * hole) : std::nullopt);
  }
}

}  // namespace
}  // namespace warpjudge::testing
