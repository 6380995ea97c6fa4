// mbarrier objects, as cuda::barrier uses them within a block. Waiting is a loop that polls, so the
// interpreter needs to know nothing of them. Transaction counts belong to TMA, and are refused.

#include "harness/emulator/execute/access.hpp"
#include "harness/emulator/operations/operations.hpp"

namespace warpjudge::emulator {
namespace {
namespace memory_barrier_table {

using std::uint32_t;
using std::uint64_t;

/// The object's opaque 64 bits. The token that an arrival returns is a copy.
struct State {
  uint64_t pending : 20;
  uint64_t expected : 20;
  uint64_t phase : 24;
};

/// Changes the object, and gives the instruction's result.
using Step = uint64_t (*)(State& state, uint64_t argument);

uint64_t initialise(State& state, uint64_t count) {
  state.pending = state.expected = count;
  state.phase = 0;
  return 0;
}

uint64_t arrive(State& state, uint64_t count) {
  const auto token = std::bit_cast<uint64_t>(state);
  state.pending -= count;
  if (state.pending == 0) {
    state.pending = state.expected;
    ++state.phase;
  }
  return token;
}

uint64_t arrive_and_drop(State& state, uint64_t count) {
  state.expected -= count;
  return arrive(state, count);
}

uint64_t has_passed_token(State& state, uint64_t token) {
  return state.phase != std::bit_cast<State>(token).phase ? 1 : 0;
}
uint64_t has_passed_parity(State& state, uint64_t parity) { return (state.phase ^ parity) & 1; }

/// Operands: the address, the result and the argument.
template <Step step, typename Argument, bool is_test>
void apply(const Instruction& instruction, Warp& warp, Mask lanes) {
  const Slot result = instruction.operands[1];
  if (is_test) land_entrusted_copies(instruction, warp, lanes);
  access_memory(instruction, warp, lanes, nullptr, [&](const Access& access) {
    for (const unsigned lane : each(access.lanes)) {
      State state;
      std::memcpy(&state, access.data + access.offsets[lane], sizeof state);
      const uint64_t value = step(state, warp.at<Argument>(instruction.operands[2])[lane]);
      std::memcpy(access.data + access.offsets[lane], &state, sizeof state);
      if (is_test) {
        blend(warp.predicate(result), value != 0 ? all_lanes : 0, bit(lane));
      } else {
        warp.at<uint64_t>(result)[lane] = value;
      }
    }
  });
  if (is_test) {
    note_poll(warp, lanes, instruction.place, warp.predicate(result) & lanes);
  } else {
    warp.block->note_change();
  }
}

constexpr MemoryUse signals{.bytes = sizeof(State),
                            .role = Role::signal,
                            .manner = Manner::block_write,
                            .order = {.scope = Scope::block, .releases = true}};
constexpr MemoryUse tests{.bytes = sizeof(State),
                          .role = Role::signal,
                          .manner = Manner::block_read,
                          .order = {.scope = Scope::block, .acquires = true},
                          .observes = true,
                          .depends_on_order = true};

void decode_initialise(Decoder& decoder) {
  decoder.emit_access(apply<initialise, uint32_t, false>, decoder.operand(0), signals,
                      {decoder.scratch(type_of<uint64_t>), decoder.source(1, type_of<uint32_t>)},
                      cost::atomic);
}

template <Step step>
void decode_arrive(Decoder& decoder) {
  const Slot count = decoder.operand_count() > 2 ? decoder.source(2, type_of<uint32_t>)
                                                 : decoder.constant(1, type_of<uint32_t>);
  decoder.emit_access(apply<step, uint32_t, false>, decoder.operand(1), signals,
                      {decoder.destination(0, type_of<uint64_t>), count}, cost::atomic);
  decoder.emit_pause();
}

template <Step step, typename Argument>
void decode_test(Decoder& decoder) {
  decoder.emit_access(apply<step, Argument, true>, decoder.operand(1), tests,
                      {decoder.destination(0, type_of<bool>), decoder.source(2, type_of<Argument>)},
                      cost::atomic);
}

template <bool arrives>
void arrive_after_copies(const Instruction& instruction, Warp& warp, Mask lanes) {
  entrust_copies(instruction, warp, lanes);
  if (arrives) apply<arrive, uint32_t, false>(instruction, warp, lanes);
}

/// The copies land when a thread next tests the object, so the arrival that waits for them can be
/// made at once. Without `.noinc` it first raises the count that it then lowers.
void decode_arrive_after_copies(Decoder& decoder) {
  decoder.emit_access(
      decoder.opcode().has("noinc") ? arrive_after_copies<true> : arrive_after_copies<false>,
      decoder.operand(0), signals,
      {decoder.scratch(type_of<uint64_t>), decoder.constant(1, type_of<uint32_t>)}, cost::atomic);
}

constexpr auto rows = std::to_array<Row>({
    {"mbarrier.init.*.b64", decode_initialise},
    {"mbarrier.inval.*.b64", [](Decoder& /*decoder*/) {}},
    {"mbarrier.arrive.noComplete?.release|relaxed?.cta?.shared|shared::cta?.b64",
     decode_arrive<arrive>},
    {"mbarrier.arrive_drop.noComplete?.release|relaxed?.cta?.shared|shared::cta?.b64",
     decode_arrive<arrive_and_drop>},
    {"mbarrier.test_wait|try_wait.parity.*.b64", decode_test<has_passed_parity, uint32_t>},
    {"mbarrier.test_wait|try_wait.*.b64", decode_test<has_passed_token, uint64_t>},
    {"cp.async.mbarrier.arrive.*.b64", decode_arrive_after_copies},
});

}  // namespace memory_barrier_table
}  // namespace

Rows memory_barrier_rows() { return memory_barrier_table::rows; }

}  // namespace warpjudge::emulator
