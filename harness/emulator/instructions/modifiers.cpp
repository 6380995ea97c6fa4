#include "harness/emulator/instructions/modifiers.hpp"

#include <cfenv>

namespace warpjudge::emulator {
namespace {

/// `immediate` is the handler to run. Calling it through a pointer keeps the compiler from moving
/// its arithmetic across the change of mode.
template <int mode>
void run_in_mode(const Instruction& instruction, Warp& warp, Mask lanes) {
  std::fesetround(mode);
  reinterpret_cast<Handler>(instruction.immediate)(instruction, warp, lanes);
  std::fesetround(FE_TONEAREST);
}

template <typename Format>
Slot clamped_pair(Decoder& decoder, Slot value) {
  const Opcode& opcode = decoder.opcode();
  if (opcode.has("sat")) value = step<on_pairs<Format::saturate, u32>>(decoder, value);
  if (opcode.has("relu")) value = step<on_pairs<Format::relu, u32>>(decoder, value);
  if (opcode.has("satfinite")) value = step<on_pairs<Format::keep_finite, u32>>(decoder, value);
  return value;
}

float scale(float value, float factor) { return value * factor; }
u32 double_half(u32 bits) { return Half::narrow(2 * Half::widen(bits)); }

template <u32 sign, u32 least_normal>
u32 flush_if_tiny(u32 result, u32 twice) {
  const bool is_tiny = ((result & ~sign) == least_normal) & ((twice & ~sign) < 2 * least_normal);
  return is_tiny ? result & sign : result;
}

using Sources = std::array<Slot, 3>;

Slot computed(Decoder& decoder, Handler run, const Sources& from, u32 cost) {
  const Slot result = decoder.scratch(decoder.type());
  decoder.emit(run, {result, from[0], from[1], from[2]}, cost);
  apply_rounding(decoder);
  return result;
}

/// See flushed_if_tiny. A sum that small is exact, so only products and quotients need it.
Slot without_tiny(Decoder& decoder, Slot result, Handler run, Sources from, u32 cost) {
  const Opcode& opcode = decoder.opcode();
  const bool is_fused = opcode.name == "fma" || opcode.name == "mad";
  const bool can_be_tiny =
      is_fused || opcode.name == "mul" || opcode.name == "div" || opcode.name == "rcp";
  if (!can_be_tiny || !opcode.has("ftz") || opcode.has("approx") || opcode.has("full"))
    return result;
  const bool is_float = opcode.types[0] == "f32";
  const auto doubled = [&](Slot value) {
    if (!is_float) return step<on_pairs<double_half, u32>, 4>(decoder, value);
    return step<scale>(decoder, value, word(decoder, bits_of(opcode.name == "rcp" ? 0.5 : 2)));
  };
  from[0] = doubled(from[0]);
  if (is_fused) from[2] = doubled(from[2]);
  const Slot twice = computed(decoder, run, from, cost);
  if (is_float) return flushed_if_tiny(decoder, result, twice);
  return step<on_pairs<flush_if_tiny<Half::sign, Half::least_normal>, u32, u32>>(decoder, result,
                                                                                 twice);
}

}  // namespace

Rounding rounding_of(const Opcode& opcode) {
  if (opcode.has("rz") || opcode.has("rzi")) return Rounding::toward_zero;
  if (opcode.has("rm") || opcode.has("rmi")) return Rounding::down;
  if (opcode.has("rp") || opcode.has("rpi")) return Rounding::up;
  return Rounding::nearest;
}

void apply_rounding(Decoder& decoder) {
  const Rounding rounding = rounding_of(decoder.opcode());
  if (rounding == Rounding::nearest) return;
  Instruction& last = decoder.context().program.code.back();
  last.immediate = reinterpret_cast<std::uintptr_t>(last.run);
  last.cost += 16;
  last.run = rounding == Rounding::toward_zero ? run_in_mode<FE_TOWARDZERO>
             : rounding == Rounding::down      ? run_in_mode<FE_DOWNWARD>
                                               : run_in_mode<FE_UPWARD>;
}

Slot flushed(Decoder& decoder, Slot value, std::string_view type) {
  if (!decoder.opcode().has("ftz")) return value;
  if (type == "f32") return step<flush>(decoder, value);
  if (is_half(type)) return step<on_pairs<Half::flush, u32>>(decoder, value);
  if (is_bfloat(type)) return step<on_pairs<Bfloat::flush, u32>>(decoder, value);
  return value;
}

Slot flushed_if_tiny(Decoder& decoder, Slot result, Slot twice) {
  return step<flush_if_tiny<float_sign, float_least_normal>>(decoder, result, twice);
}

Slot clamped(Decoder& decoder, Slot value, std::string_view type) {
  if (is_half(type)) return clamped_pair<Half>(decoder, value);
  if (is_bfloat(type)) return clamped_pair<Bfloat>(decoder, value);
  if (!decoder.opcode().has("sat")) return value;
  return type == "f32" ? step<saturate<float>>(decoder, value)
                       : step<saturate<double>>(decoder, value);
}

Slot widened(Decoder& decoder, Slot value, std::string_view type) {
  return is_half(type) ? step<Half::widen>(decoder, value) : step<Bfloat::widen>(decoder, value);
}

Slot real_source(Decoder& decoder, std::size_t index, std::string_view type) {
  return flushed(decoder, decoder.source(index, type_named(type)), type);
}

void decode_real(Decoder& decoder, Handler run, std::size_t sources, u32 cost) {
  Decoder::require(decoder.operand_count() == 1 + sources);
  const std::string_view type = decoder.opcode().types[0];
  Sources from{};
  for (std::size_t i = 0; i < sources; ++i) from[i] = real_source(decoder, 1 + i, type);
  const Slot result = without_tiny(decoder, computed(decoder, run, from, cost), run, from, cost);
  deliver(decoder, clamped(decoder, flushed(decoder, result, type), type), decoder.type());
}

}  // namespace warpjudge::emulator
