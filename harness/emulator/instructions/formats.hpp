#pragma once

// The floating-point formats, as a GPU treats them. Nothing here branches on a value, so that loops
// over lanes become vector code.

#include <algorithm>
#include <bit>
#include <cmath>
#include <type_traits>

#include "harness/emulator/instructions/words.hpp"

namespace warpjudge::emulator {

enum class Rounding : u8 { nearest, toward_zero, down, up };

constexpr u32 float_sign = 0x80000000;
constexpr u32 float_least_normal = 0x00800000;
constexpr u32 float_infinity = 0x7f800000;
constexpr u32 float_nan = 0x7fffffff;

inline u32 bits_of(float value) { return std::bit_cast<u32>(value); }
inline float float_from(u32 bits) { return std::bit_cast<float>(bits); }

/// Single-precision arithmetic gives one NaN whatever went in. Double precision keeps payloads.
inline float canonical(float value) { return std::isnan(value) ? float_from(float_nan) : value; }
inline double canonical(double value) { return value; }

/// What `.ftz` does.
inline float flush(float value) {
  const u32 bits = bits_of(value);
  return float_from((bits & float_infinity) == 0 ? bits & float_sign : bits);
}

/// What `.sat` does. NaN becomes zero.
template <typename T>
T saturate(T value) {
  return value > 0 ? (value < 1 ? value : 1) : 0;
}

/// A NaN loses to a number, and -0 is less than +0.
template <typename T>
T least_real(T a, T b) {
  const T zero_sign = std::copysign(T{1}, a);
  return canonical(std::isnan(b) | (a < b) | ((a == b) & (zero_sign < 0)) ? a : b);
}

template <typename T>
T greatest_real(T a, T b) {
  const T zero_sign = std::copysign(T{1}, a);
  return canonical(std::isnan(b) | (a > b) | ((a == b) & (zero_sign > 0)) ? a : b);
}

/// Truncates, and sets the last bit if anything was lost. Rounding the result again, to a narrower
/// format, is then as good as rounding the value once.
template <typename Wide>
float round_to_odd(Wide value) {
  const auto nearest = static_cast<float>(value);
  const u32 is_beyond = std::fabs(Wide{nearest}) > std::fabs(value) ? 1 : 0;
  const u32 is_inexact = Wide{nearest} != value ? 1 : 0;
  return float_from((bits_of(nearest) - is_beyond) | is_inexact);
}

/// The sum rounded to odd, from Knuth's exact error of an addition.
template <typename Wide>
Wide odd_sum(Wide a, Wide b) {
  using Bits = std::conditional_t<sizeof(Wide) == 4, u32, u64>;
  const Wide sum = a + b;
  const Wide from_b = sum - a;
  const Wide error = (a - (sum - from_b)) + (b - from_b);
  const Wide outward = error * std::copysign(Wide{1}, sum);
  const Bits is_beyond = outward < 0 ? 1 : 0;
  const Bits is_inexact = std::fabs(error) > 0 ? 1 : 0;
  return std::bit_cast<Wide>((std::bit_cast<Bits>(sum) - is_beyond) | is_inexact);
}

/// A format narrower than float, held in the low bits of a word.
template <u32 exponent_bits, u32 fraction_bits>
struct SmallFloat {
  static constexpr u32 sign = 1 << (exponent_bits + fraction_bits);
  static constexpr u32 nan = sign - 1;
  static constexpr u32 least_normal = 1 << fraction_bits;
  static constexpr u32 infinity = sign - least_normal;
  static constexpr u32 bias = (1 << (exponent_bits - 1)) - 1;
  static constexpr u32 one = bias << fraction_bits;

  static constexpr u32 dropped = 23 - fraction_bits;
  static constexpr u32 sign_shift = 31 - exponent_bits - fraction_bits;
  static constexpr u32 rebias = (127 - bias) << 23;
  /// The float whose last bit is worth one subnormal step of this format.
  static constexpr u32 subnormal_scale = rebias + ((dropped + 1) << 23);

  /// As if the largest exponent were an ordinary one.
  static float finite_value(u32 bits) {
    const u32 magnitude = bits & nan;
    const float subnormal = float_from(subnormal_scale + magnitude) - float_from(subnormal_scale);
    const u32 wide =
        magnitude < least_normal ? bits_of(subnormal) : (magnitude << dropped) + rebias;
    return float_from(wide | (bits & sign) << sign_shift);
  }

  static float widen(u32 bits) {
    if constexpr (rebias == 0) return float_from(bits << dropped);
    const u32 special = (bits & infinity) == infinity ? float_infinity : 0;
    return float_from(bits_of(finite_value(bits)) | special);
  }

  /// The nearest magnitude, which may be past the format's largest.
  static u32 nearest_magnitude(float value) {
    const u32 magnitude = bits_of(value) & ~float_sign;
    const u32 half_step = (1 << (dropped - 1)) - 1 + (magnitude >> dropped & 1);
    const u32 normal = (magnitude - rebias + half_step) >> dropped;
    if constexpr (rebias == 0) return normal;
    const u32 subnormal = bits_of(std::fabs(value) + float_from(subnormal_scale)) - subnormal_scale;
    return magnitude < rebias + (1 << 23) ? subnormal : normal;
  }

  static u32 with_sign(u32 magnitude, float value) {
    return std::isnan(value) ? nan : magnitude | (bits_of(value) & float_sign) >> sign_shift;
  }

  static u32 narrow(float value) {
    return with_sign(std::min(nearest_magnitude(value), u32{infinity}), value);
  }

  static u32 narrow_directed(float value, Rounding rounding) {
    const u32 nearest = narrow(value);
    const float excess = std::fabs(widen(nearest)) - std::fabs(value);
    const bool is_outward = rounding == (value < 0 ? Rounding::down : Rounding::up);
    return is_outward ? nearest + (excess < 0 ? 1 : 0) : nearest - (excess > 0 ? 1 : 0);
  }

  static u32 flush(u32 bits) { return (bits & infinity) == 0 ? bits & sign : bits; }
  static u32 saturate(u32 bits) { return bits > infinity ? 0 : std::min(bits, u32{one}); }
  static u32 relu(u32 bits) { return (bits & sign) != 0 ? 0 : bits; }
  static u32 keep_finite(u32 bits) { return (bits & nan) == infinity ? bits - 1 : bits; }
};

using Half = SmallFloat<5, 10>;
using Bfloat = SmallFloat<8, 7>;
using Tf32 = SmallFloat<8, 10>;
using E4m3 = SmallFloat<4, 3>;
using E5m2 = SmallFloat<5, 2>;

/// E4M3 has no infinities, and uses their codes for numbers.
inline float e4m3_value(u32 bits) {
  return (bits & E4m3::nan) == E4m3::nan ? float_from(float_nan) : E4m3::finite_value(bits);
}

/// Rounds toward zero, so that only an infinity gives one.
inline float truncated(double value) {
  const auto nearest = static_cast<float>(value);
  return canonical(float_from(bits_of(nearest) - (std::fabs(nearest) > std::fabs(value) ? 1 : 0)));
}

inline u32 pair_of(u32 low, u32 high) { return (low & 0xffff) | high << 16; }

/// Applies a function of 16-bit values to both halves of its words. It serves single values too,
/// since the upper bits of their registers are ignored.
template <auto function, typename... Words>
u32 on_pairs(Words... words) {
  return pair_of(function((words & 0xffff)...), function((words >> 16)...));
}

}  // namespace warpjudge::emulator
