#include "harness/emulator/pages.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

namespace warpjudge::emulator {
namespace {

constexpr std::uint64_t cache_line = 64;
constexpr std::uint64_t most_from_heap = 128 << 10;
constexpr std::uint64_t huge_page = 2 << 20;
constexpr int read_write = PROT_READ | PROT_WRITE;
constexpr int anonymous = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

}  // namespace

Pages::~Pages() {
  if (mapping_ != nullptr) {
    munmap(mapping_, mapped_bytes_);
  } else {
    std::free(data_);
  }
}

Pages Pages::map(std::uint64_t bytes, int protection, int flags, int file) {
  Pages pages;
  void* mapping = mmap(nullptr, bytes, protection, flags, file, 0);
  if (mapping == MAP_FAILED) return pages;
  pages.mapping_ = mapping;
  pages.mapped_bytes_ = bytes;
  pages.data_ = static_cast<std::byte*>(mapping);
  return pages;
}

Pages Pages::zeroed(std::uint64_t bytes) {
  if (bytes <= most_from_heap) {
    Pages pages;
    bytes = round_up(std::max<std::uint64_t>(bytes, 1), cache_line);
    pages.data_ = static_cast<std::byte*>(std::aligned_alloc(cache_line, bytes));
    if (pages) std::memset(pages.data_, 0, bytes);
    return pages;
  }
  if (bytes < huge_page / 2) return map(bytes, read_write, anonymous, -1);
  // Huge pages spare a fault for each 4 KiB, which costs more than emulating a simple kernel.
  bytes = round_up(bytes, huge_page);
  Pages pages = map(bytes + huge_page, read_write, anonymous, -1);
  if (!pages) return pages;
  const auto start = reinterpret_cast<std::uintptr_t>(pages.data_);
  pages.data_ += round_up(start, huge_page) - start;
  madvise(pages.data_, bytes, MADV_HUGEPAGE);
  return pages;
}

Pages Pages::required(std::uint64_t bytes) {
  Pages pages = zeroed(bytes);
  if (!pages) throw std::bad_alloc();
  return pages;
}

Pages Pages::shared(const FileDescriptor& file, std::uint64_t bytes, bool is_writable) {
  const int protection = is_writable ? read_write : PROT_READ;
  return map(std::max<std::uint64_t>(bytes, 1), protection, MAP_SHARED, file.get());
}

Pages Pages::repeated(const FileDescriptor& file, std::uint64_t file_bytes, std::uint64_t bytes) {
  Pages pages = map(bytes, PROT_NONE, anonymous, -1);
  for (std::uint64_t at = 0; pages && at < bytes; at += file_bytes) {
    if (mmap(pages.data_ + at, std::min(file_bytes, bytes - at), read_write,
             MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file.get(), 0) == MAP_FAILED) {
      return {};
    }
  }
  return pages;
}

}  // namespace warpjudge::emulator
