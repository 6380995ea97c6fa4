#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <random>

#include "harness/emulator/host_thread.hpp"
#include "tests/support/rig.hpp"

namespace warpjudge::testing {
namespace {

using Floats = std::vector<float>;
using Ints = std::vector<int>;

template <typename T>
std::vector<T> counting(std::size_t count) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), T{});
  return values;
}

/// Runs each test on optimised and on unoptimised code.
class Memory : public ::testing::TestWithParam<const char*> {
 protected:
  static void expect_fault(const std::vector<Finding>& findings, const std::string& kind,
                           const std::string& message) {
    ASSERT_EQ(findings.size(), 1) << describe(findings);
    EXPECT_EQ(findings[0].verdict, Verdict::memory_error);
    EXPECT_EQ(name(findings[0].kind), kind);
    EXPECT_EQ(findings[0].message, message);
  }

  Rig rig{ptx_of("memory.cu", GetParam())};
};

INSTANTIATE_TEST_SUITE_P(, Memory, ::testing::Values("-lineinfo", "-G"));

void expect_products(Rig& rig) {
  std::mt19937 random(1);
  for (int round = 0; round < 20; ++round) {
    const unsigned rows = 1 + random() % 70;
    const unsigned columns = 1 + random() % 70;
    const Dim3 block{static_cast<unsigned>(1 + random() % 40),
                     static_cast<unsigned>(1 + random() % 20)};
    const Floats values = counting<float>(rows * columns);
    const Address in = rig.buffer("A", values, true);
    const Address out = rig.blank<float>("C", values.size());
    const Dim3 grid{(columns + block.x - 1) / block.x, (rows + block.y - 1) / block.y};
    EXPECT_EQ(describe(rig.run("hadamard", grid, block, in, in, out, rows, columns)), "");
    Floats expected = values;
    for (float& value : expected) value *= value;
    EXPECT_EQ(rig.read<float>(out, values.size()), expected);
  }
}

TEST_P(Memory, MultipliesAnyShapeWithAnyBlock) { expect_products(rig); }

TEST_P(Memory, MultipliesWithoutAvx2) {
  setenv("WARPJUDGE_NO_AVX2", "1", 1);
  expect_products(rig);
  unsetenv("WARPJUDGE_NO_AVX2");
}

TEST_P(Memory, NamesTheBufferIndexThreadAndLine) {
  const BufferSpec spec{.name = "A",
                        .bytes = 561 * 4,
                        .element_bytes = 4,
                        .shape = {17, 33},
                        .read_only = true,
                        .initialised = true};
  const auto findings = rig.run("unguarded", {1, 2}, {16, 16}, rig.device->allocate(spec).value(),
                                rig.blank<float>("C", 561), 33);
  expect_fault(findings, "out_of_bounds",
               "thread (0, 1) of block (0, 1) reads A[561], but A has 561 elements (17 × 33)");
  EXPECT_EQ(findings.at(0).place.file, "memory.cu");
  EXPECT_EQ(findings.at(0).place.line, line_of("memory.cu", "unguarded"));
  EXPECT_EQ(findings.at(0).thread, (Dim3{0, 1, 0}));
  EXPECT_FALSE(rig.device->synchronize());
}

TEST_P(Memory, ChargesAFarIndexToItsBuffer) {
  expect_fault(rig.run("copy_from", {}, {4}, rig.buffer("A", Floats(4)), rig.blank<float>("C", 4),
                       -(1LL << 31)),
               "out_of_bounds", "thread 0 of block 0 reads A[-2147483648], but A has 4 elements");
}

TEST_P(Memory, SpeaksOfBytesWhereThereAreNoElements) {
  const Address out =
      rig.device->allocate({.name = "the cudaMalloc on line 3", .bytes = 6}).value();
  expect_fault(
      rig.run("copy_from", {}, {4}, rig.buffer("A", Floats(4)), out, 0LL), "out_of_bounds",
      "thread 1 of block 0 writes bytes 4 to 7 of the cudaMalloc on line 3, but it has 6 bytes");
}

TEST_P(Memory, FindsUseAfterFree) {
  const Address freed = rig.buffer("A", Floats(4));
  rig.device->release(freed);
  expect_fault(rig.run("copy_from", {}, {4}, freed, rig.blank<float>("C", 4), 0LL),
               "use_after_free", "thread 0 of block 0 reads A[0], which has been freed");
}

TEST_P(Memory, FindsAWriteToAnInput) {
  const Address in = rig.buffer("A", Floats(4), true);
  expect_fault(rig.run("copy_from", {}, {4}, in, in, 0LL), "write_to_input",
               "thread 0 of block 0 writes A[0], but A is an input");
}

TEST_P(Memory, FindsANullPointer) {
  EXPECT_EQ(rig.run("copy_from", {}, {4}, Address{0}, Address{0}, 0LL).at(0).kind,
            FindingKind::null_pointer);
}

TEST_P(Memory, FindsAHostPointer) {
  const Address host = HostThread::first_address + (Address{9} << 40);
  EXPECT_EQ(rig.run("copy_from", {}, {4}, host, host, 0LL).at(0).kind,
            FindingKind::host_pointer_on_device);
}

TEST_P(Memory, CopiesVectorsOnlyIfAligned) {
  const Address in = rig.buffer("A", counting<float>(200));
  const Address out = rig.blank<float>("C", 160);
  EXPECT_EQ(describe(rig.run("copy_vectors", {}, {40}, in, out, 0)), "");
  EXPECT_EQ(rig.read<float>(out, 160), counting<float>(160));
  expect_fault(rig.run("copy_vectors", {}, {40}, in, out, 1), "misaligned_access",
               "thread 0 of block 0 reads A[1] to A[4] as one 16-byte value, but its address is "
               "not a multiple of 16");
}

TEST_P(Memory, ReachesTwoBuffersInOneInstruction) {
  const Address out = rig.blank<float>("C", 4);
  EXPECT_EQ(describe(rig.run("either", {}, {4}, rig.buffer("A", Floats(4, 1)),
                             rig.buffer("B", Floats(4, 2)), out)),
            "");
  EXPECT_EQ(rig.read<float>(out, 4), (Floats{1, 2, 2, 1}));
}

TEST_P(Memory, BoundsEachSharedVariable) {
  const Address out = rig.blank<int>("out", 64);
  EXPECT_EQ(describe(rig.run("reverse_in_shared", {}, {64}, out, 63)), "");
  EXPECT_EQ(rig.read<int>(out, 2), (Ints{163, 162}));
  expect_fault(rig.run("reverse_in_shared", {}, {64}, out, 64), "out_of_bounds",
               "thread 0 of block 0 reads bytes 256 to 259 of the shared variable tile, but it has "
               "256 bytes");
}

TEST_P(Memory, BoundsDynamicSharedMemory) {
  const Address out = rig.blank<int>("out", 64);
  rig.shared_bytes = 200;
  EXPECT_EQ(describe(rig.run("reverse_in_dynamic", {}, {50}, out)), "");
  EXPECT_EQ(rig.read<int>(out, 2), (Ints{49, 48}));
  expect_fault(rig.run("reverse_in_dynamic", {}, {64}, out), "out_of_bounds",
               "thread 50 of block 0 writes bytes 200 to 203 of the dynamic shared memory, but it "
               "has 200 bytes");
}

TEST_P(Memory, BoundsLocalMemory) {
  const Address out = rig.blank<int>("out", 2);
  EXPECT_EQ(describe(rig.run("local_array", {}, {2}, out, 16, 15)), "");
  EXPECT_EQ(rig.read<int>(out, 2), (Ints{225, 226}));
  expect_fault(rig.run("local_array", {}, {2}, out, 16, 16), "out_of_bounds",
               "thread 0 of block 0 reads bytes 64 to 67 of a local array, but it has 64 bytes");
}

TEST_P(Memory, KeepsVariablesUntilReset) {
  struct Arguments {
    signed char bias;
    std::array<long long, 3> table;
  };
  const Address out = rig.blank<long long>("out", 3);
  EXPECT_EQ(describe(rig.run("variables", {}, {3}, out, Arguments{-1, {10, 20, 30}})), "");
  EXPECT_EQ(rig.read<long long>(out, 3), (std::vector<long long>{-21, 59, 149}));
  const Address calls = rig.device->symbol(rig.module, "calls").value().address;
  EXPECT_EQ(rig.read<int>(calls, 1), Ints{11});
  rig.device->reset(rig.module);
  EXPECT_EQ(rig.read<int>(calls, 1), Ints{10});
  EXPECT_FALSE(rig.device->symbol(rig.module, "missing"));
}

TEST_P(Memory, FusesAProductIntoItsDifference) {
  const float x = 1 + 0x1p-12F;
  const Address values = rig.buffer("x", Floats{x, x, 1});
  rig.run("multiply_subtract", {}, {}, values);
  EXPECT_EQ(rig.read<float>(values, 1), Floats{0x1p-11F + 0x1p-24F});
}

TEST_P(Memory, LandsAnAsyncCopyAtItsWait) {
  Ints expected = counting<int>(128);
  const Address in = rig.buffer("in", expected);
  const Address out = rig.blank<int>("out", 128);
  EXPECT_EQ(describe(rig.run("copy_async", {}, {32}, in, out, true)), "");
  std::fill(expected.end() - 3, expected.end(), 0);
  EXPECT_EQ(rig.read<int>(out, 128), expected);
  rig.run("copy_async", {}, {32}, in, out, false);
  EXPECT_EQ(rig.read<int>(out, 128), Ints(128));
}

TEST_P(Memory, RunsAtomics) {
  const Address counts = rig.buffer("counts", Ints(4));
  const Address sum = rig.buffer("sum", Floats(1));
  const Address greatest = rig.buffer("greatest", std::vector<std::uint64_t>(1));
  EXPECT_EQ(describe(rig.run("atomics", {3}, {75}, counts, sum, greatest)), "");
  EXPECT_EQ(rig.read<int>(counts, 4), (Ints{114, 111, -74, 15}));
  EXPECT_EQ(rig.read<float>(sum, 1), Floats{112.5F});
  EXPECT_EQ(rig.read<std::uint64_t>(greatest, 1).at(0), 1ULL << 39);
}

TEST(Buffers, AreSharedBetweenDevicesOrRepeated) {
  Rig owner("");
  Rig other("");
  const auto page = static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  const Address original = owner.device->allocate({.bytes = page, .shareable = true}).value();
  const FileDescriptor file = owner.device->share(original);
  const Address same = other.device->adopt({.bytes = page}, file).value();
  const Address repeated = other.device->adopt({.bytes = 3 * page + 8}, file).value();
  other.device->fill(same, 1, 4);
  other.device->fill(repeated, 2, 4);
  other.device->copy(same + 4, repeated + 3 * page, 4);
  EXPECT_EQ(owner.read<int>(original, 3), (Ints{0x01010101, 0x01010101, 0}));
  EXPECT_FALSE(owner.device->share(owner.blank<int>("private", 1)));
  EXPECT_FALSE(owner.device->allocate({.bytes = std::uint64_t{1} << 50}));
}

}  // namespace
}  // namespace warpjudge::testing
