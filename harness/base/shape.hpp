#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpjudge {

constexpr std::uint64_t divide_up(std::uint64_t value, std::uint64_t step) {
  return (value + step - 1) / step;
}

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t step) {
  return divide_up(value, step) * step;
}

struct Dim3 {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  std::uint64_t count() const { return std::uint64_t{x} * y * z; }
  bool operator==(const Dim3&) const = default;
};

/// The extents of a row-major array, outermost first.
using Shape = std::vector<std::int64_t>;

std::int64_t element_count(const Shape& shape);

/// The index in each dimension of the element at a row-major offset.
Shape index_at(const Shape& shape, std::int64_t offset);

/// "17 × 33".
std::string to_string(const Shape& shape);

/// "16 × 16", without the dimensions of 1 at the end.
std::string to_string(Dim3 extents);

}  // namespace warpjudge
