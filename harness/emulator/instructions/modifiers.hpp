#pragma once

// The steps that floating-point modifiers stand for. `type` is a type's name in PTX.

#include <string_view>

#include "harness/emulator/instructions/formats.hpp"
#include "harness/emulator/instructions/steps.hpp"

namespace warpjudge::emulator {

inline bool is_half(std::string_view type) { return type.starts_with("f16"); }
inline bool is_bfloat(std::string_view type) { return type.starts_with("bf16"); }

/// From `.rz`, `.rzi` and the like.
Rounding rounding_of(const Opcode& opcode);

/// Makes the last step, which uses the processor's own arithmetic, round as the opcode says.
void apply_rounding(Decoder& decoder);

/// A source operand, flushed if the opcode has `.ftz`.
Slot real_source(Decoder& decoder, std::size_t index, std::string_view type);

/// Applies `.ftz`.
Slot flushed(Decoder& decoder, Slot value, std::string_view type);
/// Under `.ftz` a GPU also flushes a float that reaches the least normal number only by the coarser
/// rounding of subnormals. `twice` is the same operation scaled by two, which shows when that is.
Slot flushed_if_tiny(Decoder& decoder, Slot result, Slot twice);
/// Applies `.sat`, `.relu` and `.satfinite`.
Slot clamped(Decoder& decoder, Slot value, std::string_view type);

/// A half or bfloat16 as a float.
Slot widened(Decoder& decoder, Slot value, std::string_view type);

/// Decodes `opcode d, a, …`, whose operands all have the opcode's type, with the modifiers above.
void decode_real(Decoder& decoder, Handler run, std::size_t sources, u32 cost);

template <typename Result, typename... Arguments>
constexpr std::size_t arity_of(Result (* /*function*/)(Arguments...)) {
  return sizeof...(Arguments);
}

template <auto function, u32 cost = 1, bool is_dear = false>
void real(Decoder& decoder) {
  decode_real(decoder, lanewise_handler<function, is_dear>(decoder), arity_of(function), cost);
}

}  // namespace warpjudge::emulator
