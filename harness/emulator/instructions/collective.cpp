// Instructions by which the lanes of a warp exchange values. The interpreter has made them wait for
// each other, and Warp::converged holds those that met.

#include <algorithm>

#include "harness/emulator/execute/block.hpp"
#include "harness/emulator/instructions/instructions.hpp"
#include "harness/emulator/instructions/steps.hpp"

namespace warpjudge::emulator {
namespace {
namespace collective_table {

/// The operands of all of these: the result, a second result that is a predicate, and sources.
void emit_collective(Decoder& decoder, Handler run, Type result, std::array<Slot, 3> sources,
                     u32 cost) {
  const std::span<const ptx::Operand> targets = decoder.elements(0);
  const Slot members = decoder.source(decoder.operand_count() - 1, type_of<u32>);
  const Slot first = decoder.destination(targets[0], result);
  const Slot second = targets.size() > 1 ? decoder.destination(targets[1], type_of<bool>)
                                         : decoder.scratch(type_of<bool>);
  decoder.emit_converged(run, {first, second, sources[0], sources[1], sources[2]}, members, cost);
}

/// Calls `visit(team, own)` for each set of lanes that named the same members. `own` are those of
/// the team that stand at this instruction.
template <typename Visit>
void for_each_team(const Instruction& instruction, const Warp& warp, Mask lanes, Visit visit) {
  const Lanes<u32>& members = warp.at<u32>(instruction.operands[Instruction::members_operand]);
  while (lanes != 0) {
    const Mask named = members[first_lane(lanes)];
    Mask own = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      own |= members[lane] == named ? lane_bits<Mask>[lane] : 0;
    }
    visit((named & warp.converged) | (own & lanes), own & lanes);
    lanes &= ~own;
  }
}

void fill(Warp& warp, Slot slot, Mask lanes, u32 value) {
  set_lanes(warp, slot, lanes, [&](unsigned /*lane*/) { return value; });
}

enum class Shuffle : u8 { up, down, butterfly, index };

/// Sources: the value, the lane or distance, and the bounds of the lane's segment.
template <Shuffle mode>
void shuffle(const Instruction& instruction, Warp& warp, Mask lanes) {
  const auto& operands = instruction.operands;
  const Lanes<u32>& amounts = warp.at<u32>(operands[3]);
  const Lanes<u32>& bounds = warp.at<u32>(operands[4]);
  alignas(32) Lanes<u32> from;
  Mask in_range = 0;
  for (u32 lane = 0; lane < warp_size; ++lane) {
    const u32 amount = amounts[lane] % warp_size;
    const u32 segment = (bounds[lane] >> 8) % warp_size;
    const auto limit = static_cast<s32>((lane & segment) | (bounds[lane] % warp_size & ~segment));
    const auto source =
        static_cast<s32>(mode == Shuffle::up          ? lane - amount
                         : mode == Shuffle::down      ? lane + amount
                         : mode == Shuffle::butterfly ? lane ^ amount
                                                      : (lane & segment) | (amount & ~segment));
    const bool is_in_range = mode == Shuffle::up ? source >= limit : source <= limit;
    from[lane] = is_in_range ? source : lane;
    in_range |= is_in_range ? lane_bits<Mask>[lane] : 0;
  }
  // PTX leaves undefined what a lane gets from one that takes no part. A GPU gives zero.
  if (warp.converged != all_lanes && warp.block->observer != nullptr) {
    for (const unsigned lane : each(lanes)) {
      if ((warp.converged & bit(from[lane])) != 0) continue;
      warp.block->observer->absent_lane(warp, instruction, lane, from[lane]);
      break;
    }
  }
  alignas(32) Lanes<u32> values{};
  blend(values, warp.at<u32>(operands[2]), warp.converged);
  set_lanes(warp, operands[0], lanes, [&](unsigned lane) { return values[from[lane]]; });
  blend(warp.predicate(operands[1]), in_range, lanes);
}

template <Shuffle mode>
void decode_shuffle(Decoder& decoder) {
  constexpr Type type = type_of<u32>;
  emit_collective(decoder, vectorised<shuffle<mode>>(decoder), type,
                  {decoder.exchanged(decoder.operand(1), type), decoder.source(2, type),
                   decoder.source(3, type)},
                  3);
}

enum class Vote : u8 { all, any, uniform, ballot };

template <Vote mode>
void vote(const Instruction& instruction, Warp& warp, Mask lanes) {
  const Slot result = instruction.operands[0];
  for_each_team(instruction, warp, lanes, [&](Mask team, Mask own) {
    const Mask ayes = warp.predicate(instruction.operands[2]) & team;
    if (mode == Vote::ballot) return fill(warp, result, own, ayes);
    const bool holds =
        mode == Vote::any ? ayes != 0 : ayes == team || (mode == Vote::uniform && ayes == 0);
    blend(warp.predicate(result), holds ? all_lanes : 0, own);
  });
}

template <Vote mode>
void decode_vote(Decoder& decoder) {
  emit_collective(decoder, vectorised<vote<mode>>(decoder), decoder.type(),
                  {decoder.exchanged(decoder.operand(1), type_of<bool>)}, 2);
}

template <typename Word, bool needs_all>
void match(const Instruction& instruction, Warp& warp, Mask lanes) {
  const Lanes<Word>& values = warp.at<Word>(instruction.operands[2]);
  for_each_team(instruction, warp, lanes, [&](Mask team, Mask own) {
    for (const unsigned lane : each(own)) {
      Mask alike = 0;
      for (unsigned other = 0; other < warp_size; ++other) {
        alike |= values[other] == values[lane] ? lane_bits<Mask>[other] : 0;
      }
      alike &= team;
      warp.at<u32>(instruction.operands[0])[lane] = needs_all && alike != team ? 0 : alike;
      blend(warp.predicate(instruction.operands[1]), alike == team ? all_lanes : 0, bit(lane));
    }
  });
}

template <typename Word, bool needs_all>
void decode_match(Decoder& decoder) {
  emit_collective(decoder, vectorised<match<Word, needs_all>>(decoder), type_of<u32>,
                  {decoder.exchanged(decoder.operand(1), type_of<Word>)}, 16);
}

template <u32 (*combine)(u32, u32)>
void reduce(const Instruction& instruction, Warp& warp, Mask lanes) {
  const Lanes<u32>& values = warp.at<u32>(instruction.operands[2]);
  for_each_team(instruction, warp, lanes, [&](Mask team, Mask own) {
    u32 total = values[first_lane(team)];
    for (const unsigned lane : each(team & (team - 1))) total = combine(total, values[lane]);
    fill(warp, instruction.operands[0], own, total);
  });
}

template <u32 (*combine)(u32, u32)>
void decode_reduce(Decoder& decoder) {
  emit_collective(decoder, reduce<combine>, type_of<u32>,
                  {decoder.exchanged(decoder.operand(1), type_of<u32>)}, 6);
}

u32 add(u32 a, u32 b) { return a + b; }
u32 bit_and(u32 a, u32 b) { return a & b; }
u32 bit_or(u32 a, u32 b) { return a | b; }
u32 bit_xor(u32 a, u32 b) { return a ^ b; }
template <typename T>
u32 least(u32 a, u32 b) {
  return std::min(static_cast<T>(a), static_cast<T>(b));
}
template <typename T>
u32 greatest(u32 a, u32 b) {
  return std::max(static_cast<T>(a), static_cast<T>(b));
}

void elect(const Instruction& instruction, Warp& warp, Mask lanes) {
  for_each_team(instruction, warp, lanes, [&](Mask team, Mask own) {
    fill(warp, instruction.operands[0], own, first_lane(team));
    blend(warp.predicate(instruction.operands[1]), bit(first_lane(team)), own);
  });
}

void decode_elect(Decoder& decoder) { emit_collective(decoder, elect, type_of<u32>, {}, 3); }

void active_mask(const Instruction& instruction, Warp& warp, Mask lanes) {
  fill(warp, instruction.operands[0], lanes, lanes);
}

void decode_active_mask(Decoder& decoder) {
  decoder.emit(active_mask, {decoder.destination(0, type_of<u32>)});
}

constexpr auto rows = std::to_array<Row>({
    {"shfl.sync.up.b32", decode_shuffle<Shuffle::up>},
    {"shfl.sync.down.b32", decode_shuffle<Shuffle::down>},
    {"shfl.sync.bfly.b32", decode_shuffle<Shuffle::butterfly>},
    {"shfl.sync.idx.b32", decode_shuffle<Shuffle::index>},
    {"vote.sync.all.pred", decode_vote<Vote::all>},
    {"vote.sync.any.pred", decode_vote<Vote::any>},
    {"vote.sync.uni.pred", decode_vote<Vote::uniform>},
    {"vote.sync.ballot.b32", decode_vote<Vote::ballot>},
    {"match.sync.any.b32", decode_match<u32, false>},
    {"match.sync.any.b64", decode_match<u64, false>},
    {"match.sync.all.b32", decode_match<u32, true>},
    {"match.sync.all.b64", decode_match<u64, true>},
    {"redux.sync.add.u32|s32", decode_reduce<add>},
    {"redux.sync.min.u32", decode_reduce<least<u32>>},
    {"redux.sync.min.s32", decode_reduce<least<s32>>},
    {"redux.sync.max.u32", decode_reduce<greatest<u32>>},
    {"redux.sync.max.s32", decode_reduce<greatest<s32>>},
    {"redux.sync.and.b32", decode_reduce<bit_and>},
    {"redux.sync.or.b32", decode_reduce<bit_or>},
    {"redux.sync.xor.b32", decode_reduce<bit_xor>},
    {"elect.sync", decode_elect},
    {"activemask.b32", decode_active_mask},
});

}  // namespace collective_table
}  // namespace

Rows collective_rows() { return collective_table::rows; }

}  // namespace warpjudge::emulator
