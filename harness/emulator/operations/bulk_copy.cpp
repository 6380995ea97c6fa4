// cp.async.bulk, by which one thread copies a whole range. Like cp.async it reads at once and
// writes as late as it may. Its bytes move through all of a warp's lanes, as accesses made for that
// thread.

#include <fmt/format.h>

#include "harness/emulator/execute/access.hpp"
#include "harness/emulator/execute/wording.hpp"
#include "harness/emulator/operations/operations.hpp"

namespace warpjudge::emulator {
namespace {
namespace bulk_copy_table {

using std::uint32_t;

constexpr uint32_t piece_bytes = 16;
constexpr std::size_t max_pending = 1024;

void sweep(const Instruction& instruction, Block& block, const BulkCopy& copy, Address start,
           std::span<std::byte> values, bool is_start = false) {
  block.record.work += cost::access + values.size() / piece_bytes;
  access_range(instruction, block.warps[copy.thread / warp_size], copy.thread % warp_size, start,
               values, is_start);
}

void land(Block& block, BulkCopy& copy) {
  if (block.grid.is_checked) {
    std::vector<std::byte> now(copy.values.size());
    sweep(*copy.load, block, copy, copy.from, now);
    if (now != copy.values) {
      block.observer->copy_outrun(block.warps[copy.thread / warp_size], *copy.store,
                                  copy.thread % warp_size);
    }
  }
  sweep(*copy.store, block, copy, copy.to, copy.values);
}

/// Operands: the source address and the size.
void fetch(const Instruction& instruction, Warp& warp, Mask lanes) {
  Block& block = *warp.block;
  const Lanes<std::uint64_t> addresses = addresses_of(instruction, warp);
  for (const unsigned lane : each(lanes)) {
    const uint32_t bytes = warp.at<uint32_t>(instruction.operands[1])[lane];
    if (bytes % piece_bytes != 0) {
      throw Fault{
          finding_at(warp, lane, instruction, Verdict::memory_error, FindingKind::misaligned_access,
                     fmt::format("copies {} bytes in bulk, which is not a multiple of 16", bytes))};
    }
    if (block.bulk_copies.size() == max_pending) {
      throw Fault{finding_at(warp, lane, instruction, Verdict::unsupported,
                             FindingKind::unsupported_instruction,
                             "has more bulk copies in flight than the emulator can hold")};
    }
    BulkCopy& copy =
        block.bulk_copies.emplace_back(BulkCopy{.thread = warp.thread(lane),
                                                .load = &instruction,
                                                .from = addresses[lane],
                                                .group = warp.committed_bulk_groups[lane],
                                                .land = land});
    // Any more would meet the end of shared memory all the same.
    copy.values.resize(
        std::min<std::uint64_t>(bytes, round_up(block.grid.shared_bytes + 1, piece_bytes)));
    sweep(instruction, block, copy, copy.from, copy.values);
  }
}

/// The copies that `fetch` has just begun, in the same straight run.
std::span<BulkCopy> latest(const Warp& warp, Mask lanes) {
  return std::span(warp.block->bulk_copies).last(std::popcount(lanes));
}

void name_barrier(const Instruction& instruction, Warp& warp, Mask lanes) {
  const Lanes<std::uint64_t> addresses = addresses_of(instruction, warp);
  access_memory(instruction, warp, lanes, nullptr, [](const Access& /*access*/) {});
  for (BulkCopy& copy : latest(warp, lanes)) copy.barrier = addresses[copy.thread % warp_size];
}

void aim(const Instruction& instruction, Warp& warp, Mask lanes) {
  const Lanes<std::uint64_t> addresses = addresses_of(instruction, warp);
  for (BulkCopy& copy : latest(warp, lanes)) {
    copy.to = addresses[copy.thread % warp_size];
    if (instruction.memory.is_async && warp.block->grid.is_checked)
      sweep(instruction, *warp.block, copy, copy.to, copy.values, true);
    copy.store = &instruction;
  }
}

template <Space from, Space to>
void decode_copy(Decoder& decoder) {
  const Slot size = decoder.source(2, type_of<uint32_t>);
  decoder.emit_access(fetch, decoder.operand(1),
                      {.bytes = piece_bytes, .space = from, .skips_cache = true, .is_bulk = true},
                      {size}, cost::atomic);
  if (to == Space::shared) {
    decoder.emit_access(
        name_barrier, decoder.operand(3),
        {.bytes = 8, .space = to, .role = Role::strong_read, .manner = Manner::block_read}, {}, 1);
  }
  decoder.emit_access(aim, decoder.operand(0),
                      {.bytes = piece_bytes,
                       .space = to,
                       .role = Role::write,
                       .is_async = to == Space::shared,
                       .is_bulk = true},
                      {}, cost::atomic);
}

void commit(const Instruction& /*instruction*/, Warp& warp, Mask lanes) {
  for (const unsigned lane : each(lanes)) ++warp.committed_bulk_groups[lane];
}

/// `immediate` is how many of the latest groups may stay in flight.
void wait(const Instruction& instruction, Warp& warp, Mask lanes) {
  Block& block = *warp.block;
  block.record.work += block.bulk_copies.size();
  const auto is_due = [&](const BulkCopy& copy) {
    const unsigned lane = copy.thread % warp_size;
    return !copy.barrier && copy.thread / warp_size == warp.index && (lanes & bit(lane)) != 0 &&
           warp.committed_bulk_groups[lane] - copy.group > instruction.immediate;
  };
  for (BulkCopy& copy : block.bulk_copies) {
    if (is_due(copy)) land(block, copy);
  }
  std::erase_if(block.bulk_copies, is_due);
}

void decode_commit(Decoder& decoder) { decoder.emit(commit, {}, 2); }

void decode_wait(Decoder& decoder) {
  Decoder::require(decoder.operand(0).kind == ptx::Operand::Kind::integer);
  decoder.emit(wait, {}).immediate = decoder.operand(0).value;
}

constexpr auto rows = std::to_array<Row>({
    {"cp.async.bulk.shared::cluster|shared::cta.global.mbarrier::complete_tx::bytes.L2::cache_"
     "hint?",
     decode_copy<Space::global, Space::shared>},
    {"cp.async.bulk.global.shared::cta.bulk_group.L2::cache_hint?",
     decode_copy<Space::shared, Space::global>},
    {"cp.async.bulk.commit_group", decode_commit},
    {"cp.async.bulk.wait_group.read?", decode_wait},
    {"cp.async.bulk.prefetch.L2.global.L2::cache_hint?", [](Decoder& /*decoder*/) {}},
});

}  // namespace bulk_copy_table
}  // namespace

std::optional<std::uint32_t> land_bulk_copy(Block& block, std::uint32_t barrier) {
  block.record.work += block.bulk_copies.size();
  const auto found = std::ranges::find_if(
      block.bulk_copies, [&](const BulkCopy& copy) { return copy.barrier == barrier; });
  if (found == block.bulk_copies.end()) return std::nullopt;
  BulkCopy copy = std::move(*found);
  block.bulk_copies.erase(found);
  bulk_copy_table::land(block, copy);
  if (block.observer != nullptr) {
    block.observer->finish_copies(block.warps[copy.thread / warp_size],
                                  bit(copy.thread % warp_size), barrier);
  }
  return copy.values.size();
}

Rows bulk_copy_rows() { return bulk_copy_table::rows; }

}  // namespace warpjudge::emulator
