#include "harness/base/number.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace warpjudge {
namespace {

template <typename T>
Number load(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <typename T>
void store(Number number, std::byte* to) {
  const auto value = static_cast<T>(number);
  std::memcpy(to, &value, sizeof value);
}

/// A 16-bit IEEE format with this many fraction bits: 10 for half, 7 for bfloat16.
template <int fraction_bits>
struct Float16 {
  static constexpr int one = 1 << fraction_bits;
  static constexpr int infinity = 0x8000 - one;
  static constexpr int least_exponent = 2 - (1 << (14 - fraction_bits));

  static Number read(const std::byte* from) {
    const auto bits = static_cast<int>(load<std::uint16_t>(from));
    const int magnitude = bits & 0x7fff;
    if (magnitude > infinity) return NAN;
    const int scale = std::max(magnitude / one - 1, 0);
    const double value = magnitude == infinity ? HUGE_VAL
                                               : std::ldexp(magnitude - scale * one,
                                                            scale + least_exponent - fraction_bits);
    return bits == magnitude ? value : -value;
  }

  static void write(Number value, std::byte* to) {
    Number magnitude = std::isnan(value) ? 0x7fff : infinity;
    if (std::isfinite(value)) {
      const int exponent = std::max(std::ilogb(value), least_exponent);
      const Number steps = std::nearbyint(std::ldexp(std::fabs(value), fraction_bits - exponent));
      magnitude = std::min<Number>(steps + (exponent - least_exponent) * one, infinity);
    }
    store<std::uint16_t>(magnitude + (std::signbit(value) ? 0x8000 : 0), to);
  }
};

struct Row {
  std::string_view cuda_name;
  std::size_t size;
  NumberType widened;
  Number (*load)(const std::byte*);
  void (*store)(Number, std::byte*);
};

template <typename T>
constexpr Row native(std::string_view cuda_name, NumberType widened) {
  return {cuda_name, sizeof(T), widened, load<T>, store<T>};
}

constexpr std::array<Row, 12> types{{
    {"half", 2, NumberType::f64, Float16<10>::read, Float16<10>::write},
    {"__nv_bfloat16", 2, NumberType::f64, Float16<7>::read, Float16<7>::write},
    native<float>("float", NumberType::f64),
    native<double>("double", NumberType::f64),
    native<std::int8_t>("signed char", NumberType::i64),
    native<std::uint8_t>("unsigned char", NumberType::u64),
    native<std::int16_t>("short", NumberType::i64),
    native<std::uint16_t>("unsigned short", NumberType::u64),
    native<std::int32_t>("int", NumberType::i64),
    native<std::uint32_t>("unsigned int", NumberType::u64),
    native<std::int64_t>("long long", NumberType::i64),
    native<std::uint64_t>("size_t", NumberType::u64),
}};

const Row& row(NumberType type) { return types.at(static_cast<std::size_t>(type)); }

}  // namespace

std::size_t size_of(NumberType type) { return row(type).size; }
bool is_floating(NumberType type) { return widened(type) == NumberType::f64; }
bool is_unsigned(NumberType type) { return widened(type) == NumberType::u64; }
std::string_view cuda_name(NumberType type) { return row(type).cuda_name; }
NumberType widened(NumberType type) { return row(type).widened; }
Number load_number(NumberType type, const std::byte* from) { return row(type).load(from); }
void store_number(NumberType type, Number value, std::byte* to) { row(type).store(value, to); }

std::string format_number(NumberType type, Number value) {
  if (std::isnan(value)) return "nan";
  if (type == NumberType::f64) return fmt::to_string(static_cast<double>(value));
  if (is_floating(type)) return fmt::to_string(static_cast<float>(value));
  if (is_unsigned(type)) return fmt::to_string(static_cast<std::uint64_t>(value));
  return fmt::to_string(static_cast<std::int64_t>(value));
}

void Array::push_back(Number value) {
  bytes.resize(bytes.size() + size_of(type));
  store_number(type, value, &bytes[bytes.size() - size_of(type)]);
}

}  // namespace warpjudge
