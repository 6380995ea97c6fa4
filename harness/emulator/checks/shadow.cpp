#include "harness/emulator/checks/shadow.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace warpjudge::emulator {
namespace {

constexpr std::uint64_t bit_words_per_stripe = stripe_bytes / 64;
/// The blocks of a launch share this many bits of epoch. No time limit lets them all be used.
constexpr int epoch_bits = 36;

Touch::Kind touch_kind(Manner manner) {
  if (manner == Manner::atomic_write) return Touch::Kind::update;
  if (manner == Manner::sample || manner == Manner::test) return Touch::Kind::sample;
  return is_write(manner) ? Touch::Kind::write : Touch::Kind::read;
}

void add_touches(BufferShadow& buffer, std::uint64_t stripe, HistoryKind kind, const Code& program,
                 std::vector<Touch>& touches) {
  const Record* const records = buffer.histories.firsts(kind);
  const std::uint64_t width = bit(kind.shift());
  const std::uint64_t start = stripe * stripe_bytes;
  for (std::uint64_t offset = start; offset < start + buffer.bytes_of(stripe); offset += width) {
    const Record record = records[offset >> kind.shift()];
    if (record.is_empty()) continue;
    const Touch touch{buffer.region.address + offset, width, touch_kind(kind.manner()),
                      &program.module->places[program.sites[record.site()].place]};
    if (!touches.empty() && touches.back().start + touches.back().bytes == touch.start &&
        touches.back().place == touch.place && touches.back().kind == touch.kind) {
      touches.back().bytes += width;
    } else {
      touches.push_back(touch);
    }
  }
}

}  // namespace

Mask CachedLines::track(const Access& access, Mask lanes) {
  const MemoryUse& use = access.instruction.memory;
  if (!is_write(use.manner) && (is_strong(use.role) || use.skips_cache)) return 0;
  const auto block = static_cast<std::uint32_t>(access.warp.block->serial + 1);
  Mask exposed = 0;
  for (const unsigned lane : each(lanes)) {
    const unsigned line = access.offsets[lane] % stripe_bytes / line_bytes;
    const bool has_others = readers_[line] != 0 && readers_[line] != block;
    if (is_write(use.manner)) {
      stale_ |= has_others ? bit(line) : 0;
    } else {
      readers_[line] = has_others ? many : block;
      exposed |= (stale_ & bit(line)) != 0 ? bit(lane) : 0;
    }
  }
  return exposed;
}

BufferShadow::BufferShadow(const Region& buffer)
    : region(buffer), is_initialised(buffer.spec.initialised), histories(buffer.spec.bytes) {
  const std::uint64_t count = divide_up(buffer.spec.bytes, stripe_bytes);
  const std::uint64_t header = round_up(count * sizeof(Stripe), 64);
  const std::uint64_t bit_words = is_initialised ? 0 : count * bit_words_per_stripe;
  pages = Pages::required(header + 2 * bit_words * sizeof(std::uint64_t) +
                          (buffer.spec.read_only ? 0 : buffer.spec.bytes));
  stripes = {pages.as<Stripe>(), count};
  written_bits = reinterpret_cast<std::uint64_t*>(pages.data() + header);
  saved_bits_ = written_bits + bit_words;
  saved_bytes_ = reinterpret_cast<std::byte*>(saved_bits_ + bit_words);
}

void BufferShadow::clear(std::uint64_t stripe, std::uint32_t attempt, HistoryKind kind) {
  Stripe& state = stripes[stripe];
  if (std::exchange(state.used_in, attempt) != attempt) {
    state.used = 0;
    state.lines = {};
  }
  if (used_in.load(std::memory_order_relaxed) != attempt) used_in = attempt;
  state.used |= bit(kind.index);
  if ((std::exchange(state.ever_used, state.ever_used | state.used) & bit(kind.index)) == 0) return;
  std::fill_n(histories.firsts(kind) + (stripe * stripe_bytes >> kind.shift()),
              divide_up(bytes_of(stripe), bit(kind.shift())), Record());
}

void BufferShadow::save(std::uint64_t stripe) const {
  const std::uint64_t start = stripe * stripe_bytes;
  std::memcpy(saved_bytes_ + start, region.data + start, bytes_of(stripe));
  if (is_initialised) return;
  stripes[stripe].written_before = stripes[stripe].written;
  std::copy_n(written_bits + start / 64, bit_words_per_stripe, saved_bits_ + start / 64);
}

void BufferShadow::restore(std::uint64_t stripe) const {
  const std::uint64_t start = stripe * stripe_bytes;
  std::memcpy(region.data + start, saved_bytes_ + start, bytes_of(stripe));
  if (is_initialised) return;
  stripes[stripe].written = stripes[stripe].written_before;
  std::copy_n(saved_bits_ + start / 64, bit_words_per_stripe, written_bits + start / 64);
}

void Shadow::make_room(std::size_t ids) {
  while (shadows_.size() < ids) {
    shadows_.emplace_back();
    index_.emplace_back(nullptr);
  }
}

BufferShadow& Shadow::create(const Region& buffer) {
  const std::scoped_lock lock(creating_);
  std::unique_ptr<BufferShadow>& shadow = shadows_[buffer.id];
  if (!shadow) shadow = std::make_unique<BufferShadow>(buffer);
  index_[buffer.id].store(shadow.get(), std::memory_order_release);
  return *shadow;
}

void Shadow::forget(const Region& buffer) {
  if (buffer.id >= shadows_.size()) return;
  index_[buffer.id] = nullptr;
  shadows_[buffer.id].reset();
}

void Shadow::mark_written(const Region& buffer, std::uint64_t offset, std::uint64_t bytes) {
  if (!written(buffer)) return;
  BufferShadow& shadow = of(buffer);
  shadow.is_initialised = bytes == buffer.spec.bytes;
  if (shadow.is_initialised) return;
  for (const std::uint64_t end = offset + bytes; offset < end;) {
    const std::uint64_t count = std::min(end - offset, stripe_bytes - offset % stripe_bytes);
    shadow.stripes[offset / stripe_bytes].written += shadow.written().mark(offset, count);
    offset += count;
  }
}

std::optional<WrittenBytes> Shadow::written(const Region& buffer) {
  if (buffer.spec.initialised) return std::nullopt;
  make_room(buffer.id + 1);
  const BufferShadow& shadow = of(buffer);
  return shadow.is_initialised ? std::nullopt : std::optional(shadow.written());
}

bool Shadow::is_blank(const Region& buffer) {
  return written(buffer) && std::ranges::all_of(of(buffer).stripes, [](const Stripe& stripe) {
           return stripe.written == 0;
         });
}

void Shadow::begin_attempt(const Grid& grid, bool is_speculative) {
  make_room(grid.memory.ids_in_use());
  const int block_bits = static_cast<int>(std::bit_width(grid.blocks.count()));
  attempt = {attempt.number + 1, is_speculative,
             static_cast<unsigned>(std::clamp(epoch_bits - block_bits, 4, 30))};
  if (grid.variation.order != Variation::Order::usual && grid.program.observes)
    attempt.late_writes = std::make_unique<LateWrites>();
}

void Shadow::roll_back() {
  for (const std::unique_ptr<BufferShadow>& shadow : shadows_) {
    if (!shadow || shadow->used_in != attempt.number) continue;
    for (std::uint64_t stripe = 0; stripe < shadow->stripes.size(); ++stripe) {
      if (shadow->stripes[stripe].written_in == attempt.number) shadow->restore(stripe);
    }
  }
}

std::vector<Touch> Shadow::touched(const Code& program) const {
  std::vector<Touch> all;
  for (const std::unique_ptr<BufferShadow>& shadow : shadows_) {
    if (!shadow || shadow->used_in != attempt.number) continue;
    std::array<std::vector<Touch>, HistoryKind::count> by_kind;
    for (std::uint64_t stripe = 0; stripe < shadow->stripes.size(); ++stripe) {
      const Stripe& state = shadow->stripes[stripe];
      for (const unsigned index : each(state.used_in == attempt.number ? state.used : 0))
        add_touches(*shadow, stripe, {index}, program, by_kind[index]);
    }
    for (const std::vector<Touch>& touches : by_kind)
      all.insert(all.end(), touches.begin(), touches.end());
  }
  return all;
}

}  // namespace warpjudge::emulator
