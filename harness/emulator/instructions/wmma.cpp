// WMMA's loads, stores and products, and the products of mma.sync. Each lane reaches memory for its
// own elements, as on a GPU, so the checkers see ordinary accesses.

#include <cstring>
#include <limits>

#include "harness/emulator/execute/access.hpp"
#include "harness/emulator/instructions/fragment.hpp"
#include "harness/emulator/instructions/instructions.hpp"
#include "harness/emulator/instructions/modifiers.hpp"

namespace warpjudge::emulator {
namespace {
namespace wmma_table {

u8 find_fragment(const Opcode& opcode, char matrix, std::string_view type) {
  const auto found = std::ranges::find_if(fragments(), [&](const Fragment& fragment) {
    return opcode.has(fragment.shape) && fragment.matrix == matrix &&
           fragment.element_bytes * 8 == type_named(type).bits;
  });
  Decoder::require(found != fragments().end());
  return found - fragments().begin();
}

/// Appends the slots of an operand's registers, and gives their number.
u8 add_registers(Decoder& decoder, std::size_t index, const Fragment& fragment, bool is_written,
                 std::vector<Slot>& slots) {
  const std::span<const ptx::Operand> registers = decoder.elements(index);
  Decoder::require(registers.size() >= fragment.register_count() && registers.size() <= 8);
  const Type type = fragment.element_bytes == 8 ? type_of<double> : type_of<u32>;
  for (const ptx::Operand& operand : registers) {
    slots.push_back(is_written ? decoder.destination(operand, type)
                               : decoder.source(operand, type));
  }
  return registers.size();
}

const Slot* slots_of(const Instruction& instruction, const Warp& warp) {
  return warp.block->grid.program.lists[instruction.target].data();
}

/// What a load or store needs to know, as a constant operand.
struct Transfer {
  u8 fragment;
  u8 registers;
  bool is_row_major;
  u8 unused;
};

/// Operands: the address, the stride and a Transfer. A lane moves `bytes` at a time.
template <bool is_store, u32 bytes>
void transfer(const Instruction& instruction, Warp& warp, Mask lanes) {
  const Transfer how = Source<Transfer>(warp, instruction.operands[2])[0];
  const Fragment& fragment = fragments()[how.fragment];
  const Slot* const slots = slots_of(instruction, warp);
  const Lanes<u64> starts = addresses_of(instruction, warp);
  const Lanes<u32> strides = warp.at<u32>(instruction.operands[1]);
  const u32 width = fragment.register_bytes();
  const u32 piece = std::min(bytes, width);

  for (u32 at = 0; at < fragment.cells.size() * fragment.element_bytes; at += bytes) {
    const Lanes<Cell>& cells = fragment.cells[at / fragment.element_bytes];
    Lanes<u64> addresses;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const u64 major = how.is_row_major ? cells[lane].row : cells[lane].column;
      const u64 minor = how.is_row_major ? cells[lane].column : cells[lane].row;
      addresses[lane] = starts[lane] + (major * strides[lane] + minor) * fragment.element_bytes;
    }
    alignas(32) std::array<std::byte, warp_size * bytes> values{};
    if (!is_store) read_memory(instruction, warp, lanes, addresses, values.data());
    for (u32 done = 0; done < bytes; done += piece) {
      std::byte* const held = warp.registers + slots[(at + done) / width] + (at + done) % width;
      const auto move = [&](u32 size) {
        for (const unsigned lane : each(lanes)) {
          std::byte* const value = &values[lane * bytes + done];
          std::memcpy(is_store ? value : held + lane * width,
                      is_store ? held + lane * width : value, size);
        }
      };
      // Constant sizes make each copy one move.
      width == 4 ? move(std::min(bytes, 4U)) : move(std::min(bytes, 8U));
    }
    if (is_store) write_memory(instruction, warp, lanes, addresses, values.data());
  }
  for (u32 i = fragment.register_count(); i < how.registers && !is_store; ++i) {
    blend(warp.at<u32>(slots[i]), warp.at<u32>(slots[i - fragment.register_count()]), lanes);
  }
}

template <bool is_store>
Handler transferrer(u32 bytes) {
  switch (bytes) {
    case 1: return transfer<is_store, 1>;
    case 2: return transfer<is_store, 2>;
    case 4: return transfer<is_store, 4>;
    case 8: return transfer<is_store, 8>;
    default: return transfer<is_store, 16>;
  }
}

/// How many of a lane's elements lie side by side in memory.
u32 run_length(const Fragment& fragment, bool is_row_major) {
  u32 length = 1;
  for (; length < fragment.cells.size(); ++length) {
    const Cell cell = fragment.cells[length][0];
    if ((is_row_major ? cell.column : cell.row) != length) break;
  }
  return length;
}

template <bool is_store>
void decode_transfer(Decoder& decoder) {
  const Opcode& opcode = decoder.opcode();
  const char matrix = opcode.has("a") ? 'a' : opcode.has("b") ? 'b' : 'c';
  Transfer how{.fragment = find_fragment(opcode, matrix, opcode.types[0]),
               .is_row_major = opcode.has("row")};
  const Fragment& fragment = fragments()[how.fragment];
  decoder.emit_meeting();
  std::vector<Slot> slots;
  how.registers = add_registers(decoder, is_store ? 1 : 0, fragment, !is_store, slots);
  const Slot stride = decoder.operand_count() > 2
                          ? decoder.source(2, type_of<u32>)
                          : word(decoder, how.is_row_major ? fragment.columns : fragment.rows);
  const u32 run = run_length(fragment, how.is_row_major);
  const MemoryUse use{.bytes = static_cast<u8>(run * fragment.element_bytes),
                      .role = is_store ? Role::write : Role::read};
  const u32 list = decoder.list(std::move(slots));
  decoder
      .emit_access(transferrer<is_store>(use.bytes), decoder.operand(is_store ? 0 : 1), use,
                   {stride, word(decoder, to_word(how))},
                   fragment.cells.size() / run * 6 * cost::access)
      .target = list;
  decoder.emit_meeting();
}

enum class Element : u8 { f16, bf16, tf32, f32, f64, s8, u8, s32, e4m3, e5m2 };

constexpr auto element_names = std::to_array<std::string_view>(
    {"f16", "bf16", "tf32", "f32", "f64", "s8", "u8", "s32", "e4m3", "e5m2"});

/// Row-major. A double holds every element, and every product of two narrower ones, exactly.
using Matrix = std::array<double, 32 * 16>;

/// One of a product's operands. The instruction's list has one for each of D, A, B and C, and then
/// their slots.
struct Operand {
  u8 fragment;
  Element element;
  u8 first_slot;
  bool saturates;
};

template <typename Word, typename Value>
void gather(Matrix& matrix, const Fragment& fragment, const Warp& warp, const Slot* slots,
            Mask lanes, Value value) {
  for (u32 element = 0; element < fragment.cells.size(); ++element) {
    const u32 at = element * fragment.element_bytes;
    // Lanes that have exited hold nothing meaningful.
    Lanes<Word> words{};
    blend(words, warp.at<Word>(slots[at / sizeof(Word)]), lanes);
    Lanes<double> values;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      values[lane] = value(words[lane] >> at % sizeof(Word) * 8);
    }
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const Cell cell = fragment.cells[element][lane];
      matrix[cell.row * fragment.columns + cell.column] = values[lane];
    }
  }
}

void read_matrix(Matrix& matrix, Operand operand, const Warp& warp, const Slot* list, Mask lanes) {
  const Fragment& fragment = fragments()[operand.fragment];
  const Slot* const slots = list + operand.first_slot;
  const auto from_words = [&](auto value) {
    gather<u32>(matrix, fragment, warp, slots, lanes, value);
  };
  switch (operand.element) {
    case Element::f16: return from_words([](u32 bits) { return Half::widen(bits); });
    case Element::bf16: return from_words([](u32 bits) { return Bfloat::widen(bits); });
    case Element::tf32:
      return from_words([](u32 bits) { return Tf32::widen(bits >> Tf32::dropped); });
    case Element::f32: return from_words([](u32 bits) { return float_from(bits); });
    case Element::s8: return from_words([](u32 bits) { return static_cast<s8>(bits); });
    case Element::u8: return from_words([](u32 bits) { return static_cast<s32>(bits & 0xff); });
    case Element::s32: return from_words([](u32 bits) { return static_cast<s32>(bits); });
    case Element::e4m3: return from_words(e4m3_value);
    case Element::e5m2: return from_words([](u32 bits) { return E5m2::widen(bits); });
    case Element::f64:
      return gather<u64>(matrix, fragment, warp, slots, lanes,
                         [](u64 bits) { return from_word<double>(bits); });
  }
}

/// Tensor cores truncate a float sum, so a long dot product drifts toward zero.
float rounded_sum(double sum) {
  return std::fabs(sum) < 0x1p128 ? truncated(sum) : canonical(static_cast<float>(sum));
}

u32 wrapped(double sum, bool saturates) {
  using Limits = std::numeric_limits<s32>;
  return static_cast<s64>(saturates ? std::clamp<double>(sum, Limits::min(), Limits::max()) : sum);
}

void write_matrix(const Matrix& matrix, Operand operand, Warp& warp, const Slot* list, Mask lanes) {
  const Fragment& fragment = fragments()[operand.fragment];
  const auto sums = [&](u32 element) {
    Lanes<double> values;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const Cell cell = fragment.cells[element][lane];
      values[lane] = matrix[cell.row * fragment.columns + cell.column];
    }
    return values;
  };
  for (u32 i = 0; i < fragment.register_count(); ++i) {
    const Slot slot = list[operand.first_slot + i];
    const Lanes<double> low = sums(operand.element == Element::f16 ? 2 * i : i);
    if (operand.element == Element::f16) {
      const Lanes<double> high = sums(2 * i + 1);
      set_lanes(warp, slot, lanes, [&](unsigned lane) {
        return pair_of(Half::narrow(round_to_odd(low[lane])),
                       Half::narrow(round_to_odd(high[lane])));
      });
    } else if (operand.element == Element::f32) {
      set_lanes(warp, slot, lanes, [&](unsigned lane) { return rounded_sum(low[lane]); });
    } else if (operand.element == Element::f64) {
      set_lanes(warp, slot, lanes, [&](unsigned lane) { return low[lane]; });
    } else {
      set_lanes<true>(warp, slot, lanes,
                      [&](unsigned lane) { return wrapped(low[lane], operand.saturates); });
    }
  }
}

void multiply(const Instruction& instruction, Warp& warp, Mask lanes) {
  const Slot* const list = slots_of(instruction, warp);
  const auto operand = [&](std::size_t index) { return from_word<Operand>(list[index]); };
  Matrix a;
  Matrix b;
  Matrix sums;
  read_matrix(a, operand(1), warp, list, lanes);
  read_matrix(b, operand(2), warp, list, lanes);
  read_matrix(sums, operand(3), warp, list, lanes);
  const u32 rows = fragments()[operand(1).fragment].rows;
  const u32 depth = fragments()[operand(1).fragment].columns;
  const u32 columns = fragments()[operand(2).fragment].columns;
  constexpr u32 strip = 8;
  for (u32 row = 0; row < rows; ++row) {
    for (u32 first = 0; first < columns; first += strip) {
      std::array<double, strip> held;
      std::memcpy(&held, &sums[row * columns + first], sizeof held);
      for (u32 k = 0; k < depth; ++k) {
        const double factor = a[row * depth + k];
        const double* const factors = &b[k * columns + first];
        // Unrolled, the loop would not become vector code.
#pragma GCC unroll 1
        for (u32 i = 0; i < strip; ++i) held[i] = std::fma(factor, factors[i], held[i]);
      }
      std::memcpy(&sums[row * columns + first], &held, sizeof held);
    }
  }
  write_matrix(sums, operand(0), warp, list, lanes);
}

void decode_multiply(Decoder& decoder) {
  const Opcode& opcode = decoder.opcode();
  std::vector<std::string_view> types = opcode.types;
  if (types.size() == 2) types = {types[0], "f16", "f16", types[1]};
  Decoder::require(rounding_of(opcode) == Rounding::nearest);
  std::vector<Slot> list(types.size());
  for (std::size_t i = 0; i < types.size(); ++i) {
    const Operand operand{.fragment = find_fragment(opcode, "cabc"[i], types[i]),
                          .element = static_cast<Element>(
                              std::ranges::find(element_names, types[i]) - element_names.begin()),
                          .first_slot = static_cast<u8>(list.size()),
                          .saturates = opcode.has("satfinite")};
    list[i] = to_word(operand);
    add_registers(decoder, i, fragments()[operand.fragment], i == 0, list);
  }
  const Fragment& left = fragments()[from_word<Operand>(list[1]).fragment];
  const Fragment& right = fragments()[from_word<Operand>(list[2]).fragment];
  const u32 work = 52 + left.rows * left.columns * right.columns / 32;
  const u32 index = decoder.list(std::move(list));
  decoder.emit_converged(vectorised<multiply>(decoder), {}, word(decoder, all_lanes), work).target =
      index;
}

constexpr auto rows = std::to_array<Row>({
    {"wmma.load.*.T", decode_transfer<false>},
    {"wmma.store.*.T", decode_transfer<true>},
    {"wmma.mma.*.f16|f32.f16|f32", decode_multiply},
    {"wmma.mma.*.f32.bf16|tf32.bf16|tf32.f32", decode_multiply},
    {"wmma.mma.*.s32.s8|u8.s8|u8.s32", decode_multiply},
    {"wmma.mma.*.f64.f64.f64.f64", decode_multiply},
    {"mma.sync.aligned.row.col.m16n8k8|m16n8k16.f16|f32.f16.f16.f16|f32", decode_multiply},
    {"mma.sync.aligned.row.col.m16n8k4|m16n8k8|m16n8k16.f32.bf16|tf32.bf16|tf32.f32",
     decode_multiply},
    {"mma.sync.aligned.row.col.m16n8k16|m16n8k32.f16|f32.e4m3|e5m2.e4m3|e5m2.f16|f32",
     decode_multiply},
    {"mma.sync.aligned.row.col.m8n8k16|m16n8k16|m16n8k32.satfinite?.s32.s8|u8.s8|u8.s32",
     decode_multiply},
    {"mma.sync.aligned.row.col.m8n8k4|m16n8k4|m16n8k8|m16n8k16.rn?.f64.f64.f64.f64",
     decode_multiply},
});

}  // namespace wmma_table
}  // namespace

Rows wmma_rows() { return wmma_table::rows; }

}  // namespace warpjudge::emulator
