#include "harness/judge/answers/compare.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "harness/judge/answers/kernels/tolerance.cuh"

namespace warpjudge {
namespace {

constexpr std::size_t mismatches_shown = 8;

template <typename T>
T element(const Array& array, std::size_t index) {
  T value;
  std::memcpy(&value, &array.bytes[index * sizeof value], sizeof value);
  return value;
}

bool is_poison(const Array& array, std::size_t index) {
  const std::size_t size = size_of(array.type);
  const auto start = array.bytes.begin() + index * size;
  return std::count(start, start + size, std::byte{poison(array.type)}) == std::ptrdiff_t(size);
}

/// Expected values are doubles, and may be too large for the output's type.
bool overflows_to(double got, double expected, NumberType type) {
  if (!std::isinf(got)) return false;
  Array rounded{type};
  rounded.push_back(expected);
  return rounded.at(0) == got;
}

/// Settles most right answers, with no branch that depends on an element.
bool are_all_near(const Comparison& comparison, double absolute, double relative) {
  if (comparison.got.type != NumberType::f32) return false;
  const Array& scales = comparison.scales.bytes.empty() ? comparison.expected : comparison.scales;
  const std::size_t count = comparison.got.size();
  std::size_t near = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const double error =
        std::abs(element<float>(comparison.got, i) - element<double>(comparison.expected, i));
    const double allowed = absolute + relative * std::abs(element<double>(scales, i));
    near += error <= std::min(allowed, std::numeric_limits<double>::max()) ? 1 : 0;
  }
  return near == count;
}

}  // namespace

bool compare(const Argument& argument, Comparison& comparison) {
  const Array& got = comparison.got;
  const Tolerance& tolerance = argument.tolerance;
  const double absolute = comparison.absolute.value_or(tolerance.absolute);
  const bool is_exact = !is_floating(got.type);
  const bool starts_poisoned = argument.role == Role::output && !argument.starts_zeroed;
  bool all_right = true;
  comparison.states.assign(got.size(), ElementState::right);
  if (are_all_near(comparison, absolute, tolerance.relative)) return true;
  for (std::size_t i = 0; i < comparison.states.size(); ++i) {
    bool passes = false;
    if (is_exact) {
      passes = got.at(i) == comparison.expected.at(i);
    } else {
      const double value =
          got.type == NumberType::f32 ? element<float>(got, i) : static_cast<double>(got.at(i));
      const auto expected = element<double>(comparison.expected, i);
      const double scale =
          comparison.scales.bytes.empty() ? expected : element<double>(comparison.scales, i);
      // Poison is NaN, but must not pass where NaN is the answer.
      passes = is_within(value, expected, scale, absolute, tolerance.relative) &&
               (value == value || !starts_poisoned || !is_poison(got, i));
      passes = passes || overflows_to(value, expected, got.type);
    }
    if (passes) continue;
    all_right = false;
    comparison.states[i] =
        starts_poisoned && is_poison(got, i) ? ElementState::unwritten : ElementState::wrong;
  }
  return all_right;
}

Mismatches summarise(const Signature& signature, const std::vector<Comparison>& comparisons) {
  Mismatches mismatches;
  for (const Comparison& output : comparisons) {
    const Comparison::Part part = output.part.value_or(Comparison::Part());
    mismatches.count += part.later_failed;
    mismatches.unwritten += part.later_unwritten;
    for (std::size_t i = 0; i < output.states.size(); ++i) {
      if (output.states[i] == ElementState::right) continue;
      const bool is_unwritten = output.states[i] == ElementState::unwritten;
      ++mismatches.count;
      mismatches.unwritten += is_unwritten ? 1 : 0;
      if (mismatches.first.size() == mismatches_shown) continue;
      mismatches.first.push_back({signature.arguments[output.argument].name,
                                  index_at(output.shape, static_cast<std::int64_t>(part.first + i)),
                                  output.got.type, output.expected.at(i), output.got.at(i),
                                  is_unwritten});
    }
  }
  return mismatches;
}

}  // namespace warpjudge
