#include "harness/emulator/decode/lanewise.hpp"
#include "harness/emulator/decode/register_file.hpp"
#include "harness/emulator/decode/steering.hpp"
#include "harness/emulator/decode/symbols.hpp"
#include "harness/emulator/execute/access.hpp"
#include "harness/emulator/operations/operations.hpp"

namespace warpjudge::emulator {
namespace {
namespace load_store_table {

template <typename T, std::size_t count>
using Values = std::array<T, warp_size * count>;

template <std::size_t bytes>
void load_bytes(const Instruction& instruction, Warp& warp, Mask lanes, std::byte* values) {
  access_memory(instruction, warp, lanes, values, gather<bytes>);
}

template <std::size_t bytes>
void store_bytes(const Instruction& instruction, Warp& warp, Mask lanes, std::byte* values) {
  access_memory(instruction, warp, lanes, values, scatter<bytes>);
}

template <typename T, std::size_t count>
void load(const Instruction& instruction, Warp& warp, Mask lanes) {
  // Each lane's address is read before its value is written, so they may be in one register.
  if constexpr (count == 1 && sizeof(T) >= 4) {
    load_bytes<sizeof(T)>(instruction, warp, lanes, warp.registers + instruction.operands[1]);
  } else {
    alignas(32) Values<T, count> values;
    if (lanes != all_lanes && !is_one_lane(lanes)) values.fill(0);
    load_bytes<sizeof(T) * count>(instruction, warp, lanes,
                                  reinterpret_cast<std::byte*>(values.data()));
    for (std::size_t part = 0; part < count; ++part) {
      set_lanes(warp, instruction.operands[1 + part], lanes,
                [&](unsigned lane) { return values[lane * count + part]; });
    }
  }
}

template <typename T, std::size_t count>
void store(const Instruction& instruction, Warp& warp, Mask lanes) {
  if constexpr (count == 1 && sizeof(T) >= 4) {
    store_bytes<sizeof(T)>(instruction, warp, lanes, warp.registers + instruction.operands[1]);
  } else {
    alignas(32) Values<T, count> values;
    for (std::size_t part = 0; part < count; ++part) {
      const Source<T> source(warp, instruction.operands[1 + part]);
      for (unsigned lane = 0; lane < warp_size; ++lane) values[lane * count + part] = source[lane];
    }
    store_bytes<sizeof(T) * count>(instruction, warp, lanes,
                                   reinterpret_cast<std::byte*>(values.data()));
  }
}

template <typename T, bool is_store>
Handler handler_for(const Decoder& decoder, std::size_t count) {
  if constexpr (is_store) {
    if (count == 1) return vectorised<store<T, 1>>(decoder);
    return count == 2 ? vectorised<store<T, 2>>(decoder) : vectorised<store<T, 4>>(decoder);
  } else {
    if (count == 1) return vectorised<load<T, 1>>(decoder);
    return count == 2 ? vectorised<load<T, 2>>(decoder) : vectorised<load<T, 4>>(decoder);
  }
}

template <bool is_store>
Handler handler_for(const Decoder& decoder, Type type, std::size_t count) {
  if (!is_store && type.is_signed && type.bits == 8)
    return handler_for<std::int8_t, false>(decoder, count);
  if (!is_store && type.is_signed && type.bits == 16)
    return handler_for<std::int16_t, false>(decoder, count);
  switch (type.bits) {
    case 8: return handler_for<std::uint8_t, is_store>(decoder, count);
    case 16: return handler_for<std::uint16_t, is_store>(decoder, count);
    case 32: return handler_for<std::uint32_t, is_store>(decoder, count);
    case 64: return handler_for<std::uint64_t, is_store>(decoder, count);
    default: throw UnknownInstruction{};
  }
}

bool is_strong(const Opcode& opcode) {
  return opcode.has("volatile") || opcode.has("relaxed") || opcode.has("acquire") ||
         opcode.has("release");
}

MemoryUse use_of(const Decoder& decoder, std::span<const ptx::Operand> parts, bool is_store) {
  const Opcode& opcode = decoder.opcode();
  const Steering& steering = decoder.context().steering;
  const bool is_volatile = opcode.has("volatile");
  const Fence order = order_of(opcode);
  if (is_store) {
    if (!is_strong(opcode)) return {.role = Role::write};
    return {.role = Role::strong_write,
            .manner = is_volatile ? Manner::volatile_write : manner_of_write(order),
            .order = order,
            .depends_on_order = !is_volatile};
  }
  if (!is_strong(opcode))
    return {.manner = steering.peeks(parts[0]) ? Manner::peek : Manner::read,
            .skips_cache = opcode.has("cg") || opcode.has("cv")};
  const bool steers =
      std::ranges::any_of(parts, [&](const ptx::Operand& part) { return steering.steers(part); });
  if (is_volatile && !steers) return {.role = Role::strong_read, .manner = Manner::volatile_read};
  return {.role = Role::strong_read,
          .manner = manner_of_read(order, steers),
          .order = order,
          .observes = true,
          .depends_on_order = true};
}

/// `immediate` is whether the read may have been of global memory.
template <typename Word>
void note_value(const Instruction& instruction, Warp& warp, Mask lanes) {
  const Word value = warp.at<Word>(instruction.operands[0])[first_lane(lanes)];
  note_poll(warp, lanes, instruction.place, value);
  if (instruction.immediate != 0) warp.block->note_global_read(warp, instruction.place, value);
}

/// A warp that only repeats its last strong store may still be waiting.
template <typename Word>
void note_progress(const Instruction& instruction, Warp& warp, Mask lanes) {
  const std::pair<const Instruction*, std::uint64_t> store(
      &instruction, warp.at<Word>(instruction.operands[0])[first_lane(lanes)]);
  if (std::exchange(warp.last_store, store) != store) warp.block->note_change();
}

/// A kernel's parameter is the same for the whole launch, so reading it needs no instruction.
bool try_preset(Decoder& decoder, std::span<const ptx::Operand> parts, Type type) {
  const Decoder::Context& context = decoder.context();
  const ptx::Operand& address = decoder.operand(1);
  if (address.kind != ptx::Operand::Kind::address || address.elements.size() != 1) return false;
  const std::optional<Location> location = context.symbols.locate(address.elements[0]);
  if (!location || location->base != Location::Base::kernel_parameters) return false;
  const std::uint8_t bytes = type.bits / 8;
  const std::uint64_t size = context.program.parameter_bytes;
  if (location->offset > size || parts.size() * bytes > size - location->offset) return false;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Preset preset{{.width = type.width()},
                        Preset::Source::parameter,
                        location->offset + i * bytes,
                        bytes,
                        type.is_signed};
    decoder.move(parts[i], context.file.preset(preset), type);
  }
  return true;
}

template <bool is_store>
void decode_transfer(Decoder& decoder) {
  const Opcode& opcode = decoder.opcode();
  const Type type = decoder.type();
  const std::span<const ptx::Operand> parts = decoder.elements(is_store ? 1 : 0);
  const std::size_t count = opcode.has("v4") ? 4 : opcode.has("v2") ? 2 : 1;
  Decoder::require(parts.size() == count && !opcode.has("async") && !opcode.has("bulk"));
  const Handler run = handler_for<is_store>(decoder, type, count);
  if (!is_store && try_preset(decoder, parts, type)) return;

  std::array<Slot, 4> slots{};
  for (std::size_t i = 0; i < count; ++i) {
    slots[i] = is_store ? decoder.source(parts[i], type) : decoder.destination(parts[i], type);
  }
  MemoryUse use = use_of(decoder, parts, is_store);
  use.bytes = count * type.bits / 8;
  const Space space =
      decoder
          .emit_access(run, decoder.operand(is_store ? 0 : 1), use,
                       {slots[0], slots[1], slots[2], slots[3]}, cost::access + use.bytes / 8)
          .memory.space;
  if (use.role == Role::strong_write) {
    decoder.emit(
        type.width() == Width::wide ? note_progress<std::uint64_t> : note_progress<std::uint32_t>,
        {slots[0]});
  }
  if (use.role == Role::strong_read) {
    decoder
        .emit(type.width() == Width::wide ? note_value<std::uint64_t> : note_value<std::uint32_t>,
              {slots[0]})
        .immediate = use.observes && space != Space::shared ? 1 : 0;
  }
  if (use.role != Role::write && use.manner != Manner::read) decoder.emit_pause();
}

constexpr auto rows = std::to_array<Row>({
    {"ld.*.T", decode_transfer<false>},
    {"ldu.*.T", decode_transfer<false>},
    {"st.*.T", decode_transfer<true>},
});

}  // namespace load_store_table
}  // namespace

Rows load_store_rows() { return load_store_table::rows; }

}  // namespace warpjudge::emulator
