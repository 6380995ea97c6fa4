// ldmatrix, stmatrix and movmatrix. Each moves 8 × 8 matrices of 16-bit elements, of which a lane
// holds two neighbours in each register. In memory, each row is at the address that one lane gives.

#include <cstring>

#include "harness/emulator/execute/access.hpp"
#include "harness/emulator/instructions/instructions.hpp"
#include "harness/emulator/instructions/modifiers.hpp"

namespace warpjudge::emulator {
namespace {
namespace matrix_moves_table {

constexpr unsigned side = 8;
constexpr u32 row_bytes = 16;

/// Row by row, which is also lane by lane.
using Tile = Lanes<u32>;

Tile transposed(const Tile& tile) {
  const auto element = [&](unsigned row, unsigned column) {
    return tile[row * side / 2 + column / 2] >> column % 2 * 16;
  };
  Tile turned;
  for (unsigned lane = 0; lane < warp_size; ++lane)
    turned[lane] = pair_of(element(lane % 4 * 2, lane / 4), element(lane % 4 * 2 + 1, lane / 4));
  return turned;
}

/// Operands: the address, and a register for each of `target` matrices.
template <bool is_store, bool transposes>
void transfer_rows(const Instruction& instruction, Warp& warp, Mask lanes) {
  const u32 count = instruction.target;
  const Mask rows = lanes & all_lanes >> (warp_size - side * count);
  alignas(32) std::array<Tile, 4> tiles{};
  auto* const bytes = reinterpret_cast<std::byte*>(tiles.data());
  if (!is_store) read_memory(instruction, warp, rows, addresses_of(instruction, warp), bytes);
  for (u32 i = 0; i < count; ++i) {
    Tile& held = warp.at<u32>(instruction.operands[1 + i]);
    if (is_store) tiles[i] = held;
    if (transposes) tiles[i] = transposed(tiles[i]);
    if (!is_store) blend(held, tiles[i], lanes);
  }
  if (is_store) write_memory(instruction, warp, rows, addresses_of(instruction, warp), bytes);
}

template <bool is_store>
void decode_rows(Decoder& decoder) {
  const Opcode& opcode = decoder.opcode();
  const std::span<const ptx::Operand> parts = decoder.elements(is_store ? 1 : 0);
  Decoder::require(parts.size() == (opcode.has("x4") ? 4 : opcode.has("x2") ? 2 : 1));
  std::array<Slot, 4> slots{};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    slots[i] = is_store ? decoder.source(parts[i], type_of<u32>)
                        : decoder.destination(parts[i], type_of<u32>);
  }
  decoder.emit_meeting();
  decoder
      .emit_access(
          opcode.has("trans") ? transfer_rows<is_store, true> : transfer_rows<is_store, false>,
          decoder.operand(is_store ? 0 : 1),
          {.bytes = row_bytes, .role = is_store ? Role::write : Role::read},
          {slots[0], slots[1], slots[2], slots[3]}, (2 + 2 * parts.size()) * cost::access)
      .target = parts.size();
  decoder.emit_meeting();
}

void transpose(const Instruction& instruction, Warp& warp, Mask lanes) {
  blend(warp.at<u32>(instruction.operands[0]), transposed(warp.at<u32>(instruction.operands[1])),
        lanes);
}

void decode_transpose(Decoder& decoder) {
  const Slot from = decoder.source(1, type_of<u32>);
  decoder.emit_converged(transpose, {decoder.destination(0, type_of<u32>), from},
                         word(decoder, all_lanes), 4);
}

constexpr auto rows = std::to_array<Row>({
    {"ldmatrix.sync.aligned.m8n8.x1|x2|x4.trans?.shared|shared::cta?.b16", decode_rows<false>},
    {"stmatrix.sync.aligned.m8n8.x1|x2|x4.trans?.shared|shared::cta?.b16", decode_rows<true>},
    {"movmatrix.sync.aligned.m8n8.trans.b16", decode_transpose},
});

}  // namespace matrix_moves_table
}  // namespace

Rows matrix_move_rows() { return matrix_moves_table::rows; }

}  // namespace warpjudge::emulator
