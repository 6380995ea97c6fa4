#include "harness/judge/answers/host_fill.hpp"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <type_traits>
#include <vector>

#include "harness/judge/answers/kernels/random.cuh"

namespace warpjudge {
namespace {

constexpr std::uint64_t bytes_a_write = 64 << 10;

template <typename T, typename Make>
bool write_each(const FileDescriptor& file, std::uint64_t count, Make make) {
  std::vector<T> piece(bytes_a_write / sizeof(T));
  for (std::uint64_t first = 0; first < count; first += piece.size()) {
    piece.resize(std::min<std::uint64_t>(piece.size(), count - first));
    make(piece, first);
    const std::size_t bytes = piece.size() * sizeof(T);
    if (pwrite(file.get(), piece.data(), bytes, static_cast<off_t>(first * sizeof(T))) !=
        static_cast<ssize_t>(bytes))
      return false;
  }
  return true;
}

/// As problem_source.cpp spells the same data for a kernel.
template <typename T>
bool generate_as(const FileDescriptor& file, const Data& data, std::uint64_t count,
                 std::uint64_t key) {
  const bool is_whole = data.kind == Data::Kind::integers;
  const double low = data.first;
  const double span = is_whole ? data.second - low + 1 : data.second - low;
  return write_each<T>(file, count, [=](std::vector<T>& piece, std::uint64_t element) {
    for (T& each : piece) {
      unsigned long long state = stream_of(key, element++);
      const double step = span * (std::bit_cast<double>(next_bits(state)) - 1);
      const double value = low + (is_whole ? std::floor(step) : step);
      each = static_cast<T>(std::is_integral_v<T> ? std::floor(value) : value);
    }
  });
}

}  // namespace

bool can_generate_on_host(const Data& data, NumberType type) {
  if (type == NumberType::f32 || type == NumberType::f64)
    return data.kind == Data::Kind::uniform || data.kind == Data::Kind::integers;
  return (type == NumberType::i32 || type == NumberType::u8) && data.kind == Data::Kind::integers;
}

bool generate_on_host(const FileDescriptor& file, const Data& data, NumberType type,
                      std::uint64_t count, std::uint64_t key) {
  if (type == NumberType::f32) return generate_as<float>(file, data, count, key);
  if (type == NumberType::f64) return generate_as<double>(file, data, count, key);
  if (type == NumberType::i32) return generate_as<std::int32_t>(file, data, count, key);
  return generate_as<std::uint8_t>(file, data, count, key);
}

bool fill_on_host(const FileDescriptor& file, std::uint8_t value, std::uint64_t bytes) {
  return write_each<std::uint8_t>(file, bytes, [=](auto& piece, std::uint64_t first) {
    if (first == 0) std::ranges::fill(piece, value);
  });
}

}  // namespace warpjudge
