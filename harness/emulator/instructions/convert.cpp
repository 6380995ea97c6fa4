#include <cmath>
#include <limits>

#include "harness/emulator/decode/lanewise.hpp"
#include "harness/emulator/instructions/instructions.hpp"

namespace warpjudge::emulator {
namespace {

using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

template <typename To, typename From>
To convert(From value) {
  return static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): it extends the sign.
}

template <typename To, typename From>
To truncate(From value) {
  if (std::isnan(value)) return 0;
  if (value <= static_cast<From>(std::numeric_limits<To>::min()))
    return std::numeric_limits<To>::min();
  if (value >= static_cast<From>(std::numeric_limits<To>::max()))
    return std::numeric_limits<To>::max();
  return static_cast<To>(value);
}

template <typename T>
T round_down(T value) {
  return std::floor(value);
}
template <typename T>
T round_up(T value) {
  return std::ceil(value);
}

constexpr auto rows = std::to_array<Row>({
    {"cvt.u8.u8|s8|u16|s16|u32|s32|u64|s64", lanewise<convert<u8, u32>>},
    {"cvt.s8.u8|s8|u16|s16|u32|s32|u64|s64", lanewise<convert<s8, u32>>},
    {"cvt.u16.u16|s16|u32|s32|u64|s64", lanewise<convert<u16, u32>>},
    {"cvt.s16.u16|s16|u32|s32|u64|s64", lanewise<convert<s16, u32>>},
    {"cvt.u16|s16|u32|s32.u8", lanewise<convert<u32, u8>>},
    {"cvt.s16|u32|s32.s8", lanewise<convert<s32, s8>>},
    {"cvt.u32|s32.u16", lanewise<convert<u32, u16>>},
    {"cvt.u32|s32.s16", lanewise<convert<s32, s16>>},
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
    {"cvt.f64.f32", lanewise<convert<double, float>>},
    {"cvt.rn.f32.f64", lanewise<convert<float, double>>},
    {"cvt.rn.f32.u16", lanewise<convert<float, u16>>},
    {"cvt.rn.f32.s16", lanewise<convert<float, s16>>},
    {"cvt.rn.f32.u32", lanewise<convert<float, u32>>},
    {"cvt.rn.f32.s32", lanewise<convert<float, s32>>},
    {"cvt.rn.f32.u64", lanewise<convert<float, u64>, 3>},
    {"cvt.rn.f32.s64", lanewise<convert<float, s64>, 2>},
    {"cvt.rn.f64.u16", lanewise<convert<double, u16>>},
    {"cvt.rn.f64.s16", lanewise<convert<double, s16>>},
    {"cvt.rn.f64.u32", lanewise<convert<double, u32>>},
    {"cvt.rn.f64.s32", lanewise<convert<double, s32>>},
    {"cvt.rn.f64.u64", lanewise<convert<double, u64>, 3>},
    {"cvt.rn.f64.s64", lanewise<convert<double, s64>, 2>},
    {"cvt.rzi.u32.f32", lane_by_lane<truncate<u32, float>, 3>},
    {"cvt.rzi.s32.f32", lane_by_lane<truncate<s32, float>, 3>},
    {"cvt.rzi.u64.f32", lane_by_lane<truncate<u64, float>, 3>},
    {"cvt.rzi.s64.f32", lane_by_lane<truncate<s64, float>, 3>},
    {"cvt.rzi.u32.f64", lane_by_lane<truncate<u32, double>, 3>},
    {"cvt.rzi.s32.f64", lane_by_lane<truncate<s32, double>, 3>},
    {"cvt.rzi.u64.f64", lane_by_lane<truncate<u64, double>, 3>},
    {"cvt.rzi.s64.f64", lane_by_lane<truncate<s64, double>, 3>},
    {"cvt.rmi.f32.f32", lanewise<round_down<float>>},
    {"cvt.rmi.f64.f64", lanewise<round_down<double>>},
    {"cvt.rpi.f32.f32", lanewise<round_up<float>>},
    {"cvt.rpi.f64.f64", lanewise<round_up<double>>},
});

}  // namespace

Rows convert_rows() { return rows; }

}  // namespace warpjudge::emulator
