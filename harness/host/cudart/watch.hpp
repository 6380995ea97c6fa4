#pragma once

// Protects the pages that work in flight uses, and tells the worker when host code touches one. The
// worker knows the bytes, so a use of another part of such a page is let through.

#include <csignal>
#include <cstddef>
#include <cstdint>
#include <span>

#include "harness/host/native/protocol.hpp"

namespace warpjudge::native {

// These two are for within a Turn.

/// Replaces the pages.
void watch(std::span<const Watched> pages);
/// Protects again what the library's own copies had to open.
void restore_watch();

/// True if a SIGSEGV or SIGTRAP was the watch's own, and host code can go on.
bool resolve_signal(int signal, const siginfo_t& information, void* context);

/// A system call does not fault on a protected page, but fails. So its buffer is open while this
/// lives.
class OpenBuffer {
 public:
  OpenBuffer(std::uint64_t start, std::size_t bytes);
  OpenBuffer(const OpenBuffer&) = delete;
  ~OpenBuffer();

  /// Tells the worker how much of it the call used.
  void note_use(std::size_t bytes, bool is_write) const;

 private:
  std::uint64_t start_;
  bool is_open_ = false;
};

}  // namespace warpjudge::native
