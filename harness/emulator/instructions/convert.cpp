// Conversions. The common ones between integers have rows of their own; the rest are put together
// from steps.

#include <limits>

#include "harness/emulator/instructions/instructions.hpp"
#include "harness/emulator/instructions/modifiers.hpp"

namespace warpjudge::emulator {
namespace {
namespace convert_table {

template <typename To, typename From>
To convert(From value) {
  return static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): it extends the sign.
}

template <typename T>
T clamp(T value, T least, T greatest) {
  return std::min(std::max(value, least), greatest);
}

s64 least_of(Type type) {
  return type.is_signed ? static_cast<s64>(~u64{0} << (type.bits - 1)) : 0;
}
u64 greatest_of(Type type) { return ~u64{0} >> (64 - type.bits + (type.is_signed ? 1 : 0)); }

/// An integer of under 32 bits as one of 32.
Slot extended_to_word(Decoder& decoder, Slot value, Type type) {
  if (type.bits >= 32) return value;
  if (type.bits == 8) {
    return type.is_signed ? step<convert<s32, s8>>(decoder, value)
                          : step<convert<u32, u8>>(decoder, value);
  }
  return type.is_signed ? step<convert<s32, s16>>(decoder, value)
                        : step<convert<u32, u16>>(decoder, value);
}

Slot wide_source(Decoder& decoder, Type type) {
  const Slot value = extended_to_word(decoder, decoder.source(1, type), type);
  if (type.bits == 64) return value;
  return type.is_signed ? step<convert<s64, s32>>(decoder, value)
                        : step<convert<u64, u32>>(decoder, value);
}

void decode_saturating(Decoder& decoder) {
  const Type to = decoder.type(0);
  const Type from = decoder.type(1);
  const Slot value = wide_source(decoder, from);
  const Slot least = decoder.constant(std::max(least_of(to), least_of(from)), type_of<s64>);
  const Slot most = decoder.constant(std::min(greatest_of(to), greatest_of(from)), type_of<u64>);
  const Slot result = from.is_signed ? step<clamp<s64>, 2>(decoder, value, least, most)
                                     : step<clamp<u64>, 2>(decoder, value, least, most);
  deliver(decoder, to.bits == 64 ? result : step<convert<u32, u64>>(decoder, result), to);
}

template <typename T, Rounding rounding>
T whole(T value) {
  if (rounding == Rounding::nearest) return canonical(std::nearbyint(value));
  if (rounding == Rounding::toward_zero) return canonical(std::trunc(value));
  return canonical(rounding == Rounding::down ? std::floor(value) : std::ceil(value));
}

template <typename T>
Slot made_whole(Decoder& decoder, Slot value) {
  switch (rounding_of(decoder.opcode())) {
    case Rounding::nearest: return step<whole<T, Rounding::nearest>>(decoder, value);
    case Rounding::toward_zero: return step<whole<T, Rounding::toward_zero>>(decoder, value);
    case Rounding::down: return step<whole<T, Rounding::down>>(decoder, value);
    default: return step<whole<T, Rounding::up>>(decoder, value);
  }
}

template <typename To, typename From>
To truncate(From value, To for_nan) {
  constexpr To least = std::numeric_limits<To>::min();
  constexpr To greatest = std::numeric_limits<To>::max();
  constexpr To half = greatest / 2 + 1;
  constexpr From limit = From{2} * static_cast<From>(half);
  const bool fits = (value > static_cast<From>(least)) & (value < limit);
  const To outside = std::isnan(value) ? for_nan : value > 0 ? greatest : least;
  const auto inside = static_cast<To>(fits ? value : 0);
  return fits ? inside : outside;
}

template <typename From>
Slot to_integer(Decoder& decoder, Slot value, Type to) {
  if (!decoder.opcode().has("rzi")) value = made_whole<From>(decoder, value);
  const bool nan_is_zero = sizeof(From) == 4 && to.bits < 64;
  const u64 top_bit = to.is_signed ? least_of(to) : u64{1} << (to.bits - 1);
  const Slot for_nan = decoder.constant(nan_is_zero ? 0 : top_bit, to);
  if (to.bits == 64) {
    return to.is_signed ? dear_step<truncate<s64, From>, 8>(decoder, value, for_nan)
                        : dear_step<truncate<u64, From>, 8>(decoder, value, for_nan);
  }
  if (to.bits == 32 && !to.is_signed) return step<truncate<u32, From>, 2>(decoder, value, for_nan);
  const Slot result = step<truncate<s32, From>, 2>(decoder, value, for_nan);
  if (to.bits == 32) return result;
  return step<clamp<s32>>(decoder, result, word(decoder, least_of(to)),
                          word(decoder, greatest_of(to)));
}

/// The source as a float, or as a double if it is one. Here `.ftz` is only for floats, and a GPU
/// ignores it on the way to a half.
Slot float_source(Decoder& decoder, std::size_t index = 1) {
  const std::string_view from = decoder.opcode().types[1];
  const Slot value = decoder.source(index, decoder.type(1));
  if (is_half(from) || is_bfloat(from)) return widened(decoder, value, from);
  return is_half(decoder.opcode().types[0]) ? value : flushed(decoder, value, from);
}

void decode_real_to_integer(Decoder& decoder) {
  const Type to = decoder.type(0);
  const Slot value = float_source(decoder);
  deliver(decoder,
          decoder.type(1).bits == 64 ? to_integer<double>(decoder, value, to)
                                     : to_integer<float>(decoder, value, to),
          to);
}

template <typename Format>
Slot narrowed(Decoder& decoder, Slot value, Rounding rounding) {
  if (rounding == Rounding::nearest) return step<Format::narrow, 2>(decoder, value);
  return step<Format::narrow_directed, 4>(decoder, value, word(decoder, u32(rounding)));
}

/// From a float to the destination's 16-bit format.
Slot narrowed(Decoder& decoder, Slot value) {
  const Rounding rounding = rounding_of(decoder.opcode());
  return is_half(decoder.opcode().types[0]) ? narrowed<Half>(decoder, value, rounding)
                                            : narrowed<Bfloat>(decoder, value, rounding);
}

void finish_real(Decoder& decoder, Slot value) {
  const std::string_view to = decoder.opcode().types[0];
  if (to == "f32") value = flushed(decoder, value, to);
  deliver(decoder, clamped(decoder, value, to), decoder.type(0));
}

template <typename From>
float integer_to_odd(From value) {
  return round_to_odd(static_cast<long double>(value));
}

template <typename To>
void decode_integer_to_real(Decoder& decoder) {
  const Type from = decoder.type(1);
  Slot value = 0;
  if (from.bits < 64 && decoder.opcode().has("rn")) {
    value = extended_to_word(decoder, decoder.source(1, from), from);
    value = from.is_signed ? step<convert<To, s32>>(decoder, value)
                           : step<convert<To, u32>>(decoder, value);
  } else {
    value = wide_source(decoder, from);
    value = from.is_signed ? step<convert<To, s64>, 4>(decoder, value)
                           : step<convert<To, u64>, 6>(decoder, value);
    apply_rounding(decoder);
  }
  finish_real(decoder, value);
}

void decode_integer_to_half(Decoder& decoder) {
  const Slot value = wide_source(decoder, decoder.type(1));
  const Slot odd = decoder.type(1).is_signed ? dear_step<integer_to_odd<s64>, 15>(decoder, value)
                                             : dear_step<integer_to_odd<u64>, 15>(decoder, value);
  finish_real(decoder, narrowed(decoder, odd));
}

float doubled_float(double value) { return static_cast<float>(2 * value); }

Slot double_to_float(Decoder& decoder, Slot value) {
  const Slot result = step<convert<float, double>>(decoder, value);
  apply_rounding(decoder);
  if (!decoder.opcode().has("ftz")) return result;
  const Slot twice = step<doubled_float>(decoder, value);
  apply_rounding(decoder);
  return flushed_if_tiny(decoder, result, twice);
}

void decode_real_to_real(Decoder& decoder) {
  const Opcode& opcode = decoder.opcode();
  const bool is_from_double = decoder.type(1).bits == 64;
  Slot value = float_source(decoder);
  if (opcode.has("rni") || opcode.has("rzi") || opcode.has("rmi") || opcode.has("rpi")) {
    value = is_from_double ? made_whole<double>(decoder, value) : made_whole<float>(decoder, value);
  } else if (opcode.types[0] == opcode.types[1] && decoder.type(0).bits > 16) {
    value = is_from_double ? step<convert<u64, u64>>(decoder, value)
                           : step<convert<u32, u32>>(decoder, value);
  }
  if (decoder.type(0).bits == 16) {
    value =
        narrowed(decoder, is_from_double ? step<round_to_odd<double>, 2>(decoder, value) : value);
  } else if (decoder.type(0).bits == 64 && !is_from_double) {
    value = step<convert<double, float>>(decoder, value);
  } else if (decoder.type(0).bits == 32 && is_from_double) {
    value = double_to_float(decoder, value);
  }
  finish_real(decoder, value);
}

void decode_pair(Decoder& decoder) {
  const Slot high = narrowed(decoder, float_source(decoder, 1));
  const Slot low = narrowed(decoder, float_source(decoder, 2));
  finish_real(decoder, step<pair_of>(decoder, low, high));
}

/// Ties go away from zero. The tensor cores ignore the bits below the format's.
u32 tf32_away(float value) {
  const u32 bits = bits_of(value);
  return (std::isfinite(value) ? bits + 0x1000 : bits) >> Tf32::dropped;
}

u32 tf32_in_place(u32 bits) { return bits << Tf32::dropped; }

void decode_tf32(Decoder& decoder) {
  const Opcode& opcode = decoder.opcode();
  Slot value = decoder.source(1, type_of<float>);
  value = opcode.has("rna") ? step<tf32_away>(decoder, value)
                            : narrowed<Tf32>(decoder, value, rounding_of(opcode));
  if (opcode.has("relu")) value = step<Tf32::relu>(decoder, value);
  if (opcode.has("satfinite")) value = step<Tf32::keep_finite>(decoder, value);
  deliver(decoder, step<tf32_in_place>(decoder, value), type_of<u32>);
}

/// E4M3 has no infinities, and uses their codes for numbers.
template <typename Format>
constexpr u32 greatest_byte = std::is_same_v<Format, E4m3> ? Format::nan - 1 : Format::infinity - 1;

template <typename Format>
u32 to_bytes(float high, float low, u32 is_relu) {
  const auto narrow = [&](float value) {
    const u32 magnitude = std::min(Format::nearest_magnitude(value), u32{greatest_byte<Format>});
    const u32 bits = Format::with_sign(magnitude, value);
    return is_relu != 0 ? Format::relu(bits) : bits;
  };
  return narrow(high) << 8 | narrow(low);
}

float upper_half(u32 pair) { return Half::widen(pair >> 16); }

template <typename Format>
void decode_to_bytes(Decoder& decoder) {
  const bool is_pair = decoder.opcode().types[1] == "f16x2";
  const Slot first = decoder.source(1, decoder.type(1));
  const Slot high = is_pair ? step<upper_half>(decoder, first) : first;
  const Slot low = is_pair ? step<Half::widen>(decoder, first) : decoder.source(2, type_of<float>);
  const Slot is_relu = word(decoder, decoder.opcode().has("relu") ? 1 : 0);
  deliver(decoder, step<to_bytes<Format>, 4>(decoder, high, low, is_relu), type_of<u16>);
}

template <typename Format>
u32 from_bytes(u32 bytes) {
  const auto widen = [](u32 byte) {
    return Half::narrow(std::is_same_v<Format, E4m3> ? e4m3_value(byte) : Format::widen(byte));
  };
  return pair_of(widen(bytes), widen(bytes >> 8));
}

template <typename Format>
void decode_from_bytes(Decoder& decoder) {
  finish_real(decoder, step<from_bytes<Format>, 4>(decoder, decoder.source(1, type_of<u16>)));
}

#define INTEGER "u8|s8|u16|s16|u32|s32|u64|s64"
#define REAL "f16|bf16|f32|f64"

constexpr auto rows = std::to_array<Row>({
    {"cvt.u8." INTEGER, lanewise<convert<u8, u32>>},
    {"cvt.s8." INTEGER, lanewise<convert<s8, u32>>},
    {"cvt.u16.u16|s16|u32|s32|u64|s64", lanewise<convert<u16, u32>>},
    {"cvt.s16.u16|s16|u32|s32|u64|s64", lanewise<convert<s16, u32>>},
    {"cvt.u16.s8", lanewise<convert<u16, s8>>},
    {"cvt.u16|s16|u32|s32.u8", lanewise<convert<u32, u8>>},
    {"cvt.s16|s32.s8", lanewise<convert<s32, s8>>},
    {"cvt.u32.s8", lanewise<convert<u32, s8>>},
    {"cvt.u32|s32.u16", lanewise<convert<u32, u16>>},
    {"cvt.s32.s16", lanewise<convert<s32, s16>>},
    {"cvt.u32.s16", lanewise<convert<u32, s16>>},
    {"cvt.u32.u32|s32", lanewise<convert<u32, u32>>},
    {"cvt.s32.u32|s32", lanewise<convert<s32, u32>>},
    {"cvt.u32.u64|s64", lanewise<convert<u32, u64>>},
    {"cvt.s32.u64|s64", lanewise<convert<s32, u64>>},
    {"cvt.u64|s64.u8", lanewise<convert<u64, u8>>},
    {"cvt.u64|s64.s8", lanewise<convert<s64, s8>>},
    {"cvt.u64|s64.u16", lanewise<convert<u64, u16>>},
    {"cvt.u64|s64.s16", lanewise<convert<s64, s16>>},
    {"cvt.u64|s64.u32", lanewise<convert<u64, u32>>},
    {"cvt.u64|s64.s32", lanewise<convert<s64, s32>>},
    {"cvt.u64|s64.u64|s64", lanewise<convert<u64, u64>>},
    {"cvt.sat." INTEGER "." INTEGER, decode_saturating},
    {"cvt.rn|rz|rm|rp.ftz?.sat?.f32." INTEGER, decode_integer_to_real<float>},
    {"cvt.rn|rz|rm|rp.sat?.f64." INTEGER, decode_integer_to_real<double>},
    {"cvt.rn|rz|rm|rp.sat?.f16|bf16." INTEGER, decode_integer_to_half},
    {"cvt.rni|rzi|rmi|rpi.ftz?.sat?." INTEGER "." REAL, decode_real_to_integer},
    {"cvt.sat.f32.f32", lanewise<saturate<float>>},
    {"cvt.rn|rz|rm|rp|rni|rzi|rmi|rpi?.ftz?.sat?.relu?.satfinite?." REAL "." REAL,
     decode_real_to_real},
    {"cvt.rn|rz.relu?.satfinite?.f16x2|bf16x2.f32", decode_pair},
    {"cvt.rna|rn|rz.relu?.satfinite?.tf32.f32", decode_tf32},
    {"cvt.rn.satfinite.relu?.e4m3x2.f32|f16x2", decode_to_bytes<E4m3>},
    {"cvt.rn.satfinite.relu?.e5m2x2.f32|f16x2", decode_to_bytes<E5m2>},
    {"cvt.rn.relu?.f16x2.e4m3x2", decode_from_bytes<E4m3>},
    {"cvt.rn.relu?.f16x2.e5m2x2", decode_from_bytes<E5m2>},
});

}  // namespace convert_table
}  // namespace

Rows convert_rows() { return convert_table::rows; }

}  // namespace warpjudge::emulator
