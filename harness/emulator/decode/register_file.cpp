#include "harness/emulator/decode/register_file.hpp"

namespace warpjudge::emulator {

Slot RegisterFile::allocate(Width width) {
  constexpr std::uint32_t row = sizeof(Lanes<std::uint32_t>);
  const bool is_predicate = width == Width::predicate;
  if (is_predicate && next_predicate_ % row != 0)
    return std::exchange(next_predicate_, next_predicate_ + sizeof(Mask));
  const Slot slot = program_.register_bytes;
  program_.register_bytes += width == Width::wide ? 2 * row : row;
  if (program_.register_bytes > max_bytes_) throw TooLarge{"registers and constants"};
  if (is_predicate) next_predicate_ = slot + sizeof(Mask);
  return slot;
}

Slot RegisterFile::allocate_cleared(Width width) {
  program_.cleared.push_back({allocate(width), width});
  return program_.cleared.back().slot;
}

Slot RegisterFile::preset(Preset preset) {
  const auto [entry, is_new] =
      presets_.try_emplace({preset.slot.width, preset.source, preset.value, preset.parameter_bytes,
                            preset.is_signed, reinterpret_cast<std::uintptr_t>(preset.compute)});
  if (is_new) {
    entry->second = preset.slot.slot = allocate(preset.slot.width);
    program_.presets.push_back(preset);
    preset_slots_.insert(entry->second);
  }
  return entry->second;
}

Slot RegisterFile::exchange(Width width, std::size_t index) {
  const auto [entry, is_new] = exchanges_.try_emplace({width, index});
  if (is_new) entry->second = allocate_cleared(width);
  return entry->second;
}

RegisterMap::RegisterMap(RegisterFile& file, const ptx::Function& function,
                         std::span<const BasicBlock> blocks, std::vector<SizedSlot>& owned)
    : file_(file),
      function_(function),
      owned_(owned),
      usages_(find_usage(function, blocks)),
      slots_(usages_.size()) {}

Width RegisterMap::width(std::size_t index) const {
  return bits(index) == 1 ? Width::predicate : bits(index) <= 32 ? Width::narrow : Width::wide;
}

Slot RegisterMap::take_shared(Width width) {
  std::vector<Slot>& free = free_[static_cast<std::size_t>(width)];
  if (free.empty()) return owned_.emplace_back(SizedSlot{file_.allocate(width), width}).slot;
  const Slot slot = free.back();
  free.pop_back();
  return slot;
}

SizedSlot RegisterMap::slot(std::size_t index) {
  const Width wanted = width(index);
  if (!slots_[index] && usages_[index].is_temporary) {
    slots_[index] = take_shared(wanted);
  } else if (!slots_[index]) {
    slots_[index] = owned_.emplace_back(SizedSlot{file_.allocate_cleared(wanted), wanted}).slot;
  }
  return {*slots_[index], wanted};
}

bool RegisterMap::try_alias(std::size_t index, SizedSlot preset) {
  if (slots_[index] || usages_[index].writes != 1 || width(index) != preset.width) return false;
  if (!file_.is_preset(preset.slot)) return false;
  slots_[index] = preset.slot;
  usages_[index].is_temporary = false;
  return true;
}

Slot RegisterMap::scratch(Width width) {
  return scratches_.emplace_back(SizedSlot{take_shared(width), width}).slot;
}

void RegisterMap::end_statement(std::uint32_t at) {
  for_each_register(function_.statements[at], [&](std::size_t index, bool /*is_written*/) {
    if (!usages_[index].is_temporary || usages_[index].last != at || !slots_[index]) return;
    scratches_.push_back({*slots_[index], width(index)});
    slots_[index].reset();
  });
  for (const auto [slot, width] : scratches_)
    free_[static_cast<std::size_t>(width)].push_back(slot);
  scratches_.clear();
}

}  // namespace warpjudge::emulator
