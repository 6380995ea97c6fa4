#include <algorithm>

#include "harness/emulator/decode/lanewise.hpp"
#include "harness/emulator/instructions/instructions.hpp"

namespace warpjudge::emulator {
namespace {

enum class Test : std::uint8_t { equal, less, less_or_equal, differs, ordered };

/// Every comparison is one of a few tests, with its operands swapped or its result inverted.
struct Comparison {
  std::string_view name;
  Test test;
  bool swaps;
  bool inverts;
};

constexpr auto comparisons = std::to_array<Comparison>({
    {"eq", Test::equal, false, false},
    {"neu", Test::equal, false, true},
    {"ne", Test::differs, false, false},
    {"equ", Test::differs, false, true},
    {"lt", Test::less, false, false},
    {"geu", Test::less, false, true},
    {"gt", Test::less, true, false},
    {"leu", Test::less, true, true},
    {"le", Test::less_or_equal, false, false},
    {"gtu", Test::less_or_equal, false, true},
    {"ge", Test::less_or_equal, true, false},
    {"ltu", Test::less_or_equal, true, true},
    {"lo", Test::less, false, false},
    {"hi", Test::less, true, false},
    {"ls", Test::less_or_equal, false, false},
    {"hs", Test::less_or_equal, true, false},
    {"num", Test::ordered, false, false},
    {"nan", Test::ordered, false, true},
});

template <typename T>
void compare(const Instruction& instruction, Warp& warp, Mask lanes) {
  const Source<T> a(warp, instruction.operands[1]);
  const Source<T> b(warp, instruction.operands[2]);
  const Slot result = instruction.operands[0];
  const Comparison& comparison = comparisons[instruction.immediate];
  const auto set = [&](auto test) {
    set_lanes(warp, result, lanes, [&](unsigned lane) -> bool { return test(a[lane], b[lane]); });
  };
  switch (comparison.test) {
    case Test::equal: set([](T x, T y) { return x == y; }); break;
    case Test::less: set([](T x, T y) { return x < y; }); break;
    case Test::less_or_equal: set([](T x, T y) { return x <= y; }); break;
    case Test::differs: set([](T x, T y) { return (x < y) | (y < x); }); break;
    case Test::ordered: set([](T x, T y) { return (x <= y) | (y < x); }); break;
  }
  if (comparison.inverts) warp.predicate(result) ^= lanes;
}

template <typename T>
void decode_compare(Decoder& decoder) {
  const std::vector<std::string_view>& flags = decoder.opcode().flags;
  Decoder::require(flags.size() == 1);
  const auto* const comparison = std::ranges::find(comparisons, flags[0], &Comparison::name);
  Decoder::require(comparison != comparisons.end());
  const Slot a = decoder.source(comparison->swaps ? 2 : 1, type_of<T>);
  const Slot b = decoder.source(comparison->swaps ? 1 : 2, type_of<T>);
  decoder.emit(vectorised<compare<T>>(decoder), {decoder.destination(0, type_of<bool>), a, b})
      .immediate = comparison - comparisons.begin();
}

template <typename T>
T select(T a, T b, bool takes_a) {
  return takes_a ? a : b;
}

constexpr auto rows = std::to_array<Row>({
    {"setp.*.b16|u16", decode_compare<std::uint16_t>},
    {"setp.*.b32|u32", decode_compare<std::uint32_t>},
    {"setp.*.b64|u64", decode_compare<std::uint64_t>},
    {"setp.*.s16", decode_compare<std::int16_t>},
    {"setp.*.s32", decode_compare<std::int32_t>},
    {"setp.*.s64", decode_compare<std::int64_t>},
    {"setp.*.f32", decode_compare<float>},
    {"setp.*.f64", decode_compare<double>},
    {"selp.b16|u16|s16|b32|u32|s32", lanewise<select<std::uint32_t>>},
    {"selp.b64|u64|s64", lanewise<select<std::uint64_t>>},
    {"selp.f32", lanewise<select<float>>},
    {"selp.f64", lanewise<select<double>>},
});

}  // namespace

Rows compare_rows() { return rows; }

}  // namespace warpjudge::emulator
