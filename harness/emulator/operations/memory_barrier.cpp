// mbarrier objects, as cuda::barrier uses them within a block. Waiting is a loop that polls, so the
// interpreter needs to know nothing of them.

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
  /// The bytes of bulk copies that are still to come. Some may come before they are expected.
  uint64_t transactions : 21;
  uint64_t phase : 3;
};

/// Changes the object, and gives the instruction's result.
using Step = uint64_t (*)(State& state, uint64_t argument);

uint64_t initialise(State& state, uint64_t count) {
  state.pending = state.expected = count;
  state.transactions = state.phase = 0;
  return 0;
}

void advance_if_complete(State& state) {
  if (state.pending != 0 || state.transactions != 0) return;
  state.pending = state.expected;
  ++state.phase;
}

uint64_t arrive(State& state, uint64_t count) {
  const auto token = std::bit_cast<uint64_t>(state);
  state.pending -= count;
  advance_if_complete(state);
  return token;
}

uint64_t arrive_and_drop(State& state, uint64_t count) {
  state.expected -= count;
  return arrive(state, count);
}

uint64_t expect_bytes(State& state, uint64_t bytes) {
  state.transactions += bytes;
  advance_if_complete(state);
  return 0;
}

uint64_t complete_bytes(State& state, uint64_t bytes) { return expect_bytes(state, -bytes); }

template <Step arrival>
uint64_t expect_and(State& state, uint64_t bytes) {
  state.transactions += bytes;
  return arrival(state, 1);
}

uint64_t has_passed_token(State& state, uint64_t token) {
  return state.phase != std::bit_cast<State>(token).phase ? 1 : 0;
}
uint64_t has_passed_parity(State& state, uint64_t parity) { return (state.phase ^ parity) & 1; }

/// Lands just as many bulk copies as a test needs in order to pass.
void await_bulk_copies(const Instruction& instruction, Warp& warp, unsigned lane, Step test,
                       uint64_t argument) {
  const Address address = addresses_of(instruction, warp)[lane];
  const Region* region = region_at(warp.block->grid, instruction.memory.space, address);
  if (region == nullptr || region->space != Space::shared) return;
  const uint64_t offset = static_cast<uint32_t>(address) - region->address;
  if (offset >= region->spec.bytes || offset + sizeof(State) > region->spec.bytes) return;
  std::byte* const place = &warp.block->shared[region->position + offset];
  State state;
  std::memcpy(&state, place, sizeof state);
  while (state.pending == 0 && test(state, argument) == 0) {
    const std::optional<uint32_t> bytes = land_bulk_copy(*warp.block, address);
    if (!bytes) return;
    complete_bytes(state, *bytes);
    std::memcpy(place, &state, sizeof state);
    warp.block->note_change();
  }
}

/// Operands: the address, the result and the argument.
template <Step step, typename Argument, bool is_test>
void apply(const Instruction& instruction, Warp& warp, Mask lanes) {
  const Slot result = instruction.operands[1];
  if (is_test) land_entrusted_copies(instruction, warp, lanes);
  for (const unsigned lane : each(is_test ? lanes : 0)) {
    if (warp.block->bulk_copies.empty()) break;
    await_bulk_copies(instruction, warp, lane, step,
                      warp.at<Argument>(instruction.operands[2])[lane]);
  }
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

/// For a step with one argument and no result.
template <Step step>
void decode_change(Decoder& decoder) {
  decoder.emit_access(apply<step, uint32_t, false>, decoder.operand(0), signals,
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
    {"mbarrier.init.*.b64", decode_change<initialise>},
    {"mbarrier.inval.*.b64", [](Decoder& /*decoder*/) {}},
    {"mbarrier.arrive.noComplete?.release|relaxed?.cta?.shared|shared::cta?.b64",
     decode_arrive<arrive>},
    {"mbarrier.arrive_drop.noComplete?.release|relaxed?.cta?.shared|shared::cta?.b64",
     decode_arrive<arrive_and_drop>},
    {"mbarrier.arrive.expect_tx.release|relaxed?.cta?.shared|shared::cta?.b64",
     decode_arrive<expect_and<arrive>>},
    {"mbarrier.arrive_drop.expect_tx.release|relaxed?.cta?.shared|shared::cta?.b64",
     decode_arrive<expect_and<arrive_and_drop>>},
    {"mbarrier.expect_tx.relaxed?.cta?.shared|shared::cta?.b64", decode_change<expect_bytes>},
    {"mbarrier.complete_tx.relaxed?.cta?.shared|shared::cta?.b64", decode_change<complete_bytes>},
    {"mbarrier.test_wait|try_wait.parity.*.b64", decode_test<has_passed_parity, uint32_t>},
    {"mbarrier.test_wait|try_wait.*.b64", decode_test<has_passed_token, uint64_t>},
    {"cp.async.mbarrier.arrive.*.b64", decode_arrive_after_copies},
});

}  // namespace memory_barrier_table
}  // namespace

Rows memory_barrier_rows() { return memory_barrier_table::rows; }

}  // namespace warpjudge::emulator
