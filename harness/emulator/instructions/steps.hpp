#pragma once

// PTX multiplies each instruction by its modifiers. Building a handler for every combination would
// take minutes to compile, so a statement becomes a few steps, each a function of one lane:
//
//   Slot sum = step<add>(decoder, a, b);
//   if (saturates) sum = step<saturate>(decoder, sum);
//   deliver(decoder, sum, type);
//
// A statement without modifiers is still one instruction.

#include "harness/emulator/decode/lanewise.hpp"
#include "harness/emulator/instructions/words.hpp"

namespace warpjudge::emulator {

template <typename Result, typename... Arguments>
Result result_of(Result (*)(Arguments...));

/// Emits `function(sources…)` and gives the slot of its result.
template <auto function, u32 cost = 1, bool is_dear = false, typename... Slots>
Slot step(Decoder& decoder, Slots... sources) {
  const Slot result = decoder.scratch(type_of<decltype(result_of(function))>);
  decoder.emit(lanewise_handler<function, is_dear>(decoder), {result, sources...}, cost);
  return result;
}

/// The same for a function that cannot become vector code.
template <auto function, u32 cost, typename... Slots>
Slot dear_step(Decoder& decoder, Slots... sources) {
  return step<function, cost, true>(decoder, sources...);
}

/// Makes the step that was emitted last write to the statement's destination.
inline void deliver(Decoder& decoder, Slot result, Type type) {
  const Slot destination = decoder.destination(0, type);
  Instruction& last = decoder.context().program.code.back();
  Decoder::require(last.operands[0] == result);
  last.operands[0] = destination;
}

inline Slot word(Decoder& decoder, u32 value) { return decoder.constant(value, type_of<u32>); }

}  // namespace warpjudge::emulator
