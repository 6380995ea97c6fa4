#include <algorithm>
#include <limits>

#include "harness/emulator/decode/lanewise.hpp"
#include "harness/emulator/instructions/instructions.hpp"

namespace warpjudge::emulator {
namespace {

using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

template <typename T>
constexpr u32 bits_in = 8 * sizeof(T);

template <typename T>
T add(T a, T b) {
  return a + b;
}
template <typename T>
T subtract(T a, T b) {
  return a - b;
}
template <typename T>
T negate(T a) {
  return 0 - a;
}
template <typename T>
T multiply(T a, T b) {
  return a * b;
}
template <typename T>
T multiply_add(T a, T b, T c) {
  return a * b + c;
}
template <typename T>
T least(T a, T b) {
  return std::min(a, b);
}
template <typename T>
T greatest(T a, T b) {
  return std::max(a, b);
}
template <typename T>
T bit_and(T a, T b) {
  return a & b;
}
template <typename T>
T bit_or(T a, T b) {
  return a | b;
}
template <typename T>
T bit_xor(T a, T b) {
  return a ^ b;
}
template <typename T>
T bit_not(T a) {
  return ~a;
}

template <typename T>
std::make_unsigned_t<T> absolute(T a) {
  const std::make_unsigned_t<T> bits = a;
  return a < 0 ? 0 - bits : bits;
}

template <typename Wide, typename T>
Wide multiply_wide(T a, T b) {
  return static_cast<Wide>(a) * static_cast<Wide>(b);
}

template <typename Wide, typename T>
std::make_unsigned_t<Wide> multiply_add_wide(T a, T b, std::make_unsigned_t<Wide> c) {
  return c + multiply_wide<Wide>(a, b);
}

template <typename Wide, typename T>
T multiply_high(T a, T b) {
  return static_cast<T>(multiply_wide<Wide>(a, b) >> bits_in<T>);
}

template <typename T>
T divide(T a, T b) {
  if (b == 0) return static_cast<T>(-1);
  if (std::is_signed_v<T> && b == static_cast<T>(-1)) return negate<std::make_unsigned_t<T>>(a);
  return a / b;
}

template <typename T>
T remainder(T a, T b) {
  if (b == 0) return static_cast<T>(-1);
  return std::is_signed_v<T> && b == static_cast<T>(-1) ? 0 : a % b;
}

template <typename T>
T shift_left(T a, u32 count) {
  return count < bits_in<T> ? a << (count % bits_in<T>) : 0;
}

template <typename T>
T shift_right(T a, u32 count) {
  if (std::is_signed_v<T>) return a >> std::min(count, bits_in<T> - 1);
  return count < bits_in<T> ? a >> (count % bits_in<T>) : 0;
}

template <typename T>
T extract_field(T a, u32 position, u32 length) {
  position = std::min(position & 0xff, bits_in<T>);
  length = std::min(length & 0xff, bits_in<T>);
  const T field = shift_right(a, position);
  const u32 above = bits_in<T> - length;
  return length == 0
             ? 0
             : shift_right(static_cast<T>(shift_left<std::make_unsigned_t<T>>(field, above)),
                           above);
}

template <typename T>
T insert_field(T field, T into, u32 position, u32 length) {
  const T mask = shift_left<T>(shift_left<T>(1, length & 0xff) - 1, position & 0xff);
  return (into & ~mask) | (shift_left(field, position & 0xff) & mask);
}

u32 funnel_left(u32 low, u32 high, u32 count) {
  return (u64{high} << 32 | low) << (count % 32) >> 32;
}
u32 funnel_right(u32 low, u32 high, u32 count) { return (u64{high} << 32 | low) >> (count % 32); }

template <Mask (*function)(Mask, Mask)>
void on_masks(const Instruction& instruction, Warp& warp, Mask lanes) {
  const auto& operands = instruction.operands;
  blend(warp.predicate(operands[0]),
        function(warp.predicate(operands[1]), warp.predicate(operands[2])), lanes);
}

/// A missing second source is true.
template <Mask (*function)(Mask, Mask)>
void predicates(Decoder& decoder) {
  constexpr Type type = type_of<bool>;
  const Slot b = decoder.operand_count() > 2 ? decoder.source(2, type) : always_slot;
  decoder.emit(on_masks<function>, {decoder.destination(0, type), decoder.source(1, type), b});
}

// A 16-bit register's upper bits are ignored, so it shares what does not depend on them.
constexpr auto rows = std::to_array<Row>({
    {"add.s16|u16|s32|u32", lanewise<add<u32>>},
    {"add.s64|u64", lanewise<add<u64>>},
    {"sub.s16|u16|s32|u32", lanewise<subtract<u32>>},
    {"sub.s64|u64", lanewise<subtract<u64>>},
    {"neg.s16|s32", lanewise<negate<u32>>},
    {"neg.s64", lanewise<negate<u64>>},
    {"abs.s32", lanewise<absolute<s32>>},
    {"abs.s64", lanewise<absolute<s64>>},
    {"mul.lo.s16|u16|s32|u32", lanewise<multiply<u32>>},
    {"mul.lo.s64|u64", lanewise<multiply<u64>>},
    {"mul.hi.s32", lanewise<multiply_high<s64, s32>>},
    {"mul.hi.u32", lanewise<multiply_high<u64, u32>>},
    {"mul.hi.s64", lane_by_lane<multiply_high<__int128, s64>, 2>},
    {"mul.hi.u64", lane_by_lane<multiply_high<unsigned __int128, u64>, 2>},
    {"mul.wide.s16", lanewise<multiply_wide<s32, s16>>},
    {"mul.wide.u16", lanewise<multiply_wide<u32, u16>>},
    {"mul.wide.s32", lanewise<multiply_wide<s64, s32>>},
    {"mul.wide.u32", lanewise<multiply_wide<u64, u32>>},
    {"mad.lo.s16|u16|s32|u32", lanewise<multiply_add<u32>>},
    {"mad.lo.s64|u64", lanewise<multiply_add<u64>>},
    {"mad.wide.s32", lanewise<multiply_add_wide<s64, s32>>},
    {"mad.wide.u32", lanewise<multiply_add_wide<u64, u32>>},
    {"div.s32", lane_by_lane<divide<s32>, 4>},
    {"div.u32", lane_by_lane<divide<u32>, 4>},
    {"div.s64", lane_by_lane<divide<s64>, 8>},
    {"div.u64", lane_by_lane<divide<u64>, 8>},
    {"rem.s32", lane_by_lane<remainder<s32>, 4>},
    {"rem.u32", lane_by_lane<remainder<u32>, 4>},
    {"rem.s64", lane_by_lane<remainder<s64>, 8>},
    {"rem.u64", lane_by_lane<remainder<u64>, 8>},
    {"min.s32", lanewise<least<s32>>},
    {"min.u32", lanewise<least<u32>>},
    {"min.s64", lanewise<least<s64>>},
    {"min.u64", lanewise<least<u64>>},
    {"max.s32", lanewise<greatest<s32>>},
    {"max.u32", lanewise<greatest<u32>>},
    {"max.s64", lanewise<greatest<s64>>},
    {"max.u64", lanewise<greatest<u64>>},
    {"and.b16|b32", lanewise<bit_and<u32>>},
    {"and.b64", lanewise<bit_and<u64>>},
    {"and.pred", predicates<bit_and<Mask>>},
    {"or.b16|b32", lanewise<bit_or<u32>>},
    {"or.b64", lanewise<bit_or<u64>>},
    {"or.pred", predicates<bit_or<Mask>>},
    {"xor.b16|b32", lanewise<bit_xor<u32>>},
    {"xor.b64", lanewise<bit_xor<u64>>},
    {"xor.pred", predicates<bit_xor<Mask>>},
    {"not.b16|b32", lanewise<bit_not<u32>>},
    {"not.b64", lanewise<bit_not<u64>>},
    {"not.pred", predicates<bit_xor<Mask>>},
    {"shl.b16|b32", lanewise<shift_left<u32>>},
    {"shl.b64", lanewise<shift_left<u64>>},
    {"shr.b16|u16", lanewise<shift_right<u16>>},
    {"shr.b32|u32", lanewise<shift_right<u32>>},
    {"shr.b64|u64", lanewise<shift_right<u64>>},
    {"shr.s16", lanewise<shift_right<s16>>},
    {"shr.s32", lanewise<shift_right<s32>>},
    {"shr.s64", lanewise<shift_right<s64>>},
    {"shf.l.wrap.b32", lanewise<funnel_left>},
    {"shf.r.wrap.b32", lanewise<funnel_right>},
    {"bfe.u32", lanewise<extract_field<u32>, 2>},
    {"bfe.s32", lanewise<extract_field<s32>, 2>},
    {"bfe.u64", lanewise<extract_field<u64>, 2>},
    {"bfe.s64", lanewise<extract_field<s64>, 2>},
    {"bfi.b32", lanewise<insert_field<u32>, 2>},
    {"bfi.b64", lanewise<insert_field<u64>, 2>},
});

}  // namespace

Rows integer_rows() { return rows; }

}  // namespace warpjudge::emulator
