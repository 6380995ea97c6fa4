#include "harness/emulator/checks/shadow.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace warpjudge::emulator {
namespace {

constexpr std::uint64_t serial_count = std::uint64_t{1} << serial_bits;

/// Records take four times a writable buffer's size, and a backup would make that five. It fits
/// within five times all the buffers while there is this much slack, or enough read-only data.
constexpr std::uint64_t backup_slack_bytes = 100 << 20;

std::uint64_t stripes_in(const Region& region) {
  return (region.spec.bytes + stripe_bytes - 1) / stripe_bytes;
}

}  // namespace

BufferShadow::BufferShadow(const Region& buffer)
    : region(buffer), is_initialised(buffer.spec.initialised) {
  const std::uint64_t header = round_up(stripes_in(buffer) * sizeof(Stripe), 64);
  const std::uint64_t words = buffer.spec.read_only ? 0 : words_in(buffer.spec.bytes);
  pages = Pages::required(header + words * (2 * sizeof(Record) + word_bytes));
  stripes = pages.as<Stripe>();
  if (buffer.spec.read_only) return;
  writes = reinterpret_cast<Record*>(pages.data() + header);
  reads = writes + words;
  backup = reinterpret_cast<std::byte*>(reads + words);
  if (is_initialised) return;
  gap_pages = Pages::required(stripes_in(buffer) * sizeof(Gaps));
  gaps = gap_pages.as<Gaps>();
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
  if (buffer.spec.initialised) return;
  make_room(buffer.id + 1);
  BufferShadow& shadow = of(buffer);
  shadow.is_initialised |= bytes == buffer.spec.bytes;
  if (shadow.is_initialised) return;
  const std::uint64_t end = words_in(offset + bytes);
  for (std::uint64_t word = offset / word_bytes; word < end;) {
    const std::uint64_t count = std::min(end - word, 64 - word % 64);
    shadow.stripes[word / stripe_words].written[word % stripe_words / 64] |=
        ~std::uint64_t{0} >> (64 - count) << (word % 64);
    if (shadow.stripes[word / stripe_words].has_gaps)
      std::fill_n(&shadow.gaps[word / stripe_words].now[word % stripe_words], count, 0);
    word += count;
  }
}

std::optional<std::uint64_t> Shadow::first_unwritten(const Region& buffer, std::uint64_t offset,
                                                     std::uint64_t bytes) {
  if (buffer.spec.initialised) return std::nullopt;
  make_room(buffer.id + 1);
  const BufferShadow& shadow = of(buffer);
  if (shadow.is_initialised) return std::nullopt;
  const std::uint64_t end = words_in(offset + bytes);
  for (std::uint64_t word = offset / word_bytes; word < end; word += 64 - word % 64) {
    const std::uint64_t flags =
        shadow.stripes[word / stripe_words].written[word % stripe_words / 64];
    const std::uint64_t first = word + std::countr_one(flags >> (word % 64));
    if (first < end && first / 64 == word / 64) return std::max(offset, first * word_bytes);
  }
  return std::nullopt;
}

bool Shadow::can_speculate(const Grid& grid) const {
  const Memory& memory = grid.memory;
  return grid.blocks.count() < serial_count - 1 &&
         memory.writable_bytes() <= 3 * memory.read_only_bytes() + backup_slack_bytes;
}

void Shadow::begin_attempt(const Grid& grid, bool is_speculative) {
  make_room(grid.memory.ids_in_use());
  ++attempt_;
  is_speculative_ = is_speculative;
  published_.clear();
  const std::uint64_t blocks = std::min(grid.blocks.count(), serial_count - 1);
  if (next_serial_ + blocks > serial_count) {
    for (const std::unique_ptr<BufferShadow>& shadow : shadows_) {
      if (shadow && shadow->writes != nullptr)
        std::fill_n(shadow->writes, 2 * words_in(shadow->region.spec.bytes), Record{});
    }
    next_serial_ = 1;
  }
  first_serial_ = std::exchange(next_serial_, next_serial_ + blocks);
}

void Shadow::roll_back() {
  for (const std::unique_ptr<BufferShadow>& shadow : shadows_) {
    if (!shadow || shadow->backup == nullptr) continue;
    const Region& region = shadow->region;
    for (std::uint64_t start = 0; start < region.spec.bytes; start += stripe_bytes) {
      Stripe& stripe = shadow->stripes[start / stripe_bytes];
      if (stripe.written_in != attempt_) continue;
      stripe.written = stripe.written_before;
      if (stripe.has_gaps) {
        Gaps& gaps = shadow->gaps[start / stripe_bytes];
        gaps.now = gaps.before;
      }
      std::memcpy(region.data + start, shadow->backup + start,
                  std::min(stripe_bytes, region.spec.bytes - start));
    }
  }
}

Shadow::Published& Shadow::published(std::uint64_t block) {
  if (block >= published_.size()) published_.resize(block + 1);
  return published_[block];
}

}  // namespace warpjudge::emulator
