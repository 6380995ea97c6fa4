// Data, references and scales, for each type and on each device.

#include "harness/judge/answers/answer_key.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <random>

#include "harness/authoring/shortcuts.hpp"
#include "harness/judge/devices/machine.hpp"
#include "harness/problem/load.hpp"
#include "tests/support/grading.hpp"
#include "tests/support/workshop.hpp"

namespace warpjudge::testing {
namespace {

std::vector<Number> numbers(const Array& array) {
  std::vector<Number> all(array.size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = array.at(i);
  return all;
}

class AnswerKeys : public OnEachDevice {
 protected:
  /// Each test of a problem in tests/authoring/data, prepared.
  static std::vector<HostCase> sheets_of(const std::string& name, DeviceOptions::Kind kind) {
    const Problem problem = load_problem(test_path("authoring/data/" + name));
    const Signature& signature = problem.signatures.front();
    DeviceSession session({.kind = kind}, kind == DeviceOptions::Kind::gpu);
    const ProblemKernels kernels(signature, signature.tests, session.card());
    AnswerKey answer_key(session.open_judge_device(), kernels);
    std::vector<HostCase> sheets;
    for (const Case& test : signature.tests) {
      answer_key.stage(test);
      answer_key.prepare({.seed = 7});
      sheets.push_back(download_case(answer_key, signature));
      expect_checking_is_exact(answer_key, sheets.back());
    }
    return sheets;
  }

  /// The right answer passes, and each output fails by itself once its last element is spoilt.
  static void expect_checking_is_exact(AnswerKey& answer_key, const HostCase& on_host) {
    const auto write = [&](const Comparison& output, bool is_spoilt) {
      Array answer{output.got.type};
      for (const Number value : numbers(output.expected)) answer.push_back(value);
      if (is_spoilt) answer.bytes.back() ^= std::byte{0x40};
      const auto& buffers = answer_key.buffers();
      const auto buffer = std::ranges::find(buffers, output.argument, &AnswerKey::Buffer::argument);
      answer_key.device().write(buffer->address, answer.bytes);
    };
    for (const Comparison& output : on_host.outputs) write(output, false);
    EXPECT_TRUE(answer_key.check().empty());
    for (const Comparison& output : on_host.outputs) {
      write(output, true);
      const std::vector<Comparison> wrong = answer_key.check();
      ASSERT_EQ(wrong.size(), 1);
      EXPECT_EQ(wrong[0].argument, output.argument);
      write(output, false);
    }
  }
};

TEST_P(AnswerKeys, WorkInPlaceInEveryType) {
  const HostCase on_host = sheets_of("types.json", GetParam()).front();
  ASSERT_EQ(on_host.outputs.size(), 12);
  for (const Comparison& output : on_host.outputs) {
    std::vector<Number> input = numbers(on_host.inputs[output.argument]);
    EXPECT_LT(std::ranges::min(input), std::ranges::max(input));
    EXPECT_EQ(std::ranges::min(input) < 0, !is_unsigned(output.got.type));
    std::ranges::reverse(input);
    EXPECT_EQ(numbers(output.expected), input) << cuda_name(output.got.type);
  }
}

TEST_P(AnswerKeys, KeepAll64BitsOfAnInteger) {
  const HostCase on_host = sheets_of("wide.json", GetParam()).front();
  EXPECT_EQ(on_host.outputs[0].expected.at(0), -9007199254740993.0L);
  EXPECT_EQ(on_host.outputs[1].expected.at(0), 18446744073709551615.0L);
}

TEST_P(AnswerKeys, GenerateEachKindOfData) {
  const HostCase on_host = sheets_of("kinds.json", GetParam()).front();
  const std::vector<Number> uniform = numbers(on_host.inputs[0]);
  EXPECT_NEAR(std::ranges::min(uniform), 2, 0.01);
  EXPECT_NEAR(std::ranges::max(uniform), 5, 0.01);

  const std::vector<Number> normal = numbers(on_host.inputs[1]);
  const Number mean = std::accumulate(normal.begin(), normal.end(), 0.0L) / normal.size();
  const Number squares = std::inner_product(normal.begin(), normal.end(), normal.begin(), 0.0L);
  EXPECT_NEAR(mean, 10, 0.15);
  EXPECT_NEAR(std::sqrt(squares / normal.size() - mean * mean), 2, 0.1);

  EXPECT_EQ(std::ranges::min(numbers(on_host.inputs[2])), -3);
  EXPECT_EQ(std::ranges::max(numbers(on_host.inputs[2])), 4);
  EXPECT_EQ(numbers(on_host.inputs[3]), std::vector<Number>(uniform.size(), 0.5));
  EXPECT_TRUE(std::ranges::is_sorted(numbers(on_host.inputs[4])));
  EXPECT_EQ(on_host.inputs[5].at(2 * 3 * 4 * 5 - 1), 1234);
  EXPECT_EQ(on_host.inputs[5].at(5 * 4), 100);
}

TEST_P(AnswerKeys, GenerateTheEmulatorsBits) {
  for (const char* name : {"kinds.json", "types.json"}) {
    const HostCase emulated = sheets_of(name, DeviceOptions::Kind::emulator).front();
    const HostCase on_host = sheets_of(name, GetParam()).front();
    for (std::size_t i = 0; i < on_host.inputs.size(); ++i) {
      EXPECT_TRUE(on_host.inputs[i].bytes == emulated.inputs[i].bytes)
          << name << ", argument " << i;
    }
  }
}

// An element does not depend on its array's length. Kernels fill the short arrays, and the host
// the long ones.
TEST(HostFill, GivesTheKernelsBits) {
  std::mt19937 random(1);
  std::string arguments;
  int count = 0;
  const auto add = [&](const char* type, const char* kind, double low, double high) {
    arguments += fmt::format(
        R"({{"name": "x{}", "type": "{}", "shape": ["N"], "data": {{"{}": [{}, {}]}}}},)", count++,
        type, kind, low, high);
  };
  for (const char* type : {"float", "double"}) {
    const double low = std::uniform_real_distribution(-1e3, 1e3)(random);
    add(type, "uniform", low, low + std::uniform_real_distribution(0.1, 1e3)(random));
  }
  for (const char* type : {"float", "double", "int"})
    add(type, "integers", -1.0 - random() % 100000, random() % 100000);
  add("uint8", "integers", random() % 100, 255);
  const ScratchFolder folder;
  const Problem problem = load_problem(folder.write("p.json", R"({"arguments": [)" + arguments + R"(
      {"name": "y", "type": "float", "shape": ["N"], "role": "output"},
      {"name": "N", "type": "int"}], "reference": "1", "tests": [{"N": 20011}, {"N": 270001}]})"));
  const Signature& signature = problem.signatures.front();
  DeviceSession session({.kind = DeviceOptions::Kind::emulator}, false);
  const ProblemKernels kernels(signature, signature.tests, session.card());
  AnswerKey answer_key(session.open_judge_device(), kernels);
  const Draw draw{.seed = random()};
  std::vector<Array> arrays;
  for (const Case& test : signature.tests) {
    answer_key.stage(test, Purpose::probe);
    answer_key.prepare(draw);
    for (const AnswerKey::Buffer& buffer : answer_key.buffers())
      arrays.push_back(answer_key.download(buffer));
  }
  for (std::size_t i = 0; i < arrays.size() / 2; ++i) {
    const std::vector<std::byte>& by_kernel = arrays[i].bytes;
    const std::vector<std::byte>& by_host = arrays[arrays.size() / 2 + i].bytes;
    EXPECT_TRUE(std::equal(by_kernel.begin(), by_kernel.end(), by_host.begin())) << i;
  }
  EXPECT_EQ(arrays.back().bytes.back(), arrays.back().bytes.front());
}

// The small case has a thread for each output, and the large one a block.
TEST_P(AnswerKeys, SumAndScale) {
  for (const HostCase& on_host : sheets_of("sums.json", GetParam())) {
    const std::vector<Number> x = numbers(on_host.inputs[0]);
    const std::size_t length = x.size() / 3;
    std::vector<Number> totals(3);
    std::vector<Number> magnitudes(3);
    for (std::size_t n = 0; n < x.size(); ++n) {
      totals[n / length] += x[n];
      magnitudes[n / length] += std::fabs(x[n]);
    }
    EXPECT_EQ(numbers(on_host.outputs[0].expected), totals);
    EXPECT_EQ(numbers(on_host.outputs[0].scales), magnitudes);
    const auto positives = std::ranges::count_if(x, [](Number value) { return value > 0; });
    EXPECT_EQ(on_host.outputs[1].expected.at(0), positives);
    const Number all = totals[0] + totals[1] + totals[2];
    EXPECT_EQ(on_host.outputs[2].expected.at(0), all);
    EXPECT_EQ(on_host.outputs[2].scales.at(0), 2 * all);
  }
}

TEST_P(AnswerKeys, RunAWholeSolutionOnCopies) {
  for (const HostCase& on_host : sheets_of("whole.json", GetParam())) {
    std::vector<Number> doubled = numbers(on_host.inputs[0]);
    const Number total = std::accumulate(doubled.begin(), doubled.end(), 0.0L);
    for (Number& value : doubled) value *= 2;
    EXPECT_EQ(numbers(on_host.outputs[0].expected), doubled);
    EXPECT_EQ(numbers(on_host.outputs[0].scales), doubled);
    EXPECT_EQ(on_host.outputs[1].got.at(0), 0);
    EXPECT_EQ(on_host.outputs[1].expected.at(0), total);
  }
}

/// Checks outputs that are right but for every third element from the third on.
Mismatches check_spoilt(AnswerKey& answer_key, const Signature& signature,
                        const HostCase& on_host) {
  answer_key.prepare({.seed = 7});
  for (const Comparison& output : on_host.outputs) {
    Array answer{output.got.type};
    for (const Number value : numbers(output.expected)) answer.push_back(value);
    const std::size_t size = size_of(answer.type);
    for (std::size_t i = 2; i < answer.size(); i += 3)
      answer.bytes[(i + 1) * size - 1] ^= std::byte{0x40};
    const auto buffer =
        std::ranges::find(answer_key.buffers(), output.argument, &AnswerKey::Buffer::argument);
    answer_key.device().write(buffer->address, answer.bytes);
  }
  return summarise(signature, answer_key.check());
}

TEST_P(AnswerKeys, FindTheSameInParts) {
  for (const std::string name : {"types.json", "sums.json", "whole.json"}) {
    const Problem problem = load_problem(test_path("authoring/data/" + name));
    const Signature& signature = problem.signatures.front();
    DeviceSession session({.kind = GetParam()}, is_gpu());
    const ProblemKernels kernels(signature, signature.tests, session.card());
    AnswerKey whole(session.open_judge_device(), kernels);
    AnswerKey in_parts(session.open_judge_device(), kernels, {.most_whole = 2, .part = 2});
    whole.stage(signature.tests.back());
    in_parts.stage(signature.tests.back());
    for (const AnswerKey::Buffer& buffer : in_parts.buffers()) {
      if (buffer.expected != 0) {
        EXPECT_LE(buffer.part, 2) << name;
      }
    }
    whole.prepare({.seed = 7});
    const HostCase on_host = download_case(whole, signature);

    const Mismatches expected = check_spoilt(whole, signature, on_host);
    const Mismatches found = check_spoilt(in_parts, signature, on_host);
    ASSERT_GT(expected.count, 0) << name;
    EXPECT_EQ(found.count, expected.count) << name;
    EXPECT_EQ(found.first.at(0).index, expected.first.at(0).index) << name;
    EXPECT_EQ(found.first.at(0).expected, expected.first.at(0).expected) << name;
  }
}

WARPJUDGE_ON_EACH_DEVICE(AnswerKeys);

}  // namespace
}  // namespace warpjudge::testing
