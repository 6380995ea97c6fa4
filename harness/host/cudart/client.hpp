#pragma once

// The stand-in for the CUDA runtime library. It is loaded into native host code, knows nothing of
// CUDA, and forwards each call to the worker.

#include <dlfcn.h>

#include <csignal>
#include <cstdint>
#include <type_traits>

#include "harness/host/native/protocol.hpp"

#define WARPJUDGE_EXPORT extern "C" __attribute__((visibility("default")))

/// The C library's function of a name that this library defines too.
#define LIBRARY_OWN(name)                                                                \
  [] {                                                                                   \
    static auto* const own = reinterpret_cast<decltype(name)*>(dlsym(RTLD_NEXT, #name)); \
    return own;                                                                          \
  }()

namespace warpjudge::native {

/// One thread at a time talks to the worker. A turn leaves errno as it was.
class Turn {
 public:
  Turn();
  Turn(const Turn&) = delete;
  ~Turn();

  static bool is_mine();

 private:
  int callers_errno_;
};

/// Whether the call that this thread is in was compiled with `--default-stream per-thread`.
extern thread_local bool has_own_default_stream;

/// Where in the executable the caller is.
Frames frames_here();

/// Returns the call's result. If the worker has gone, the process ends.
std::uint64_t forward(const char* name, const Words& words, const Frames& frames = frames_here());

/// The same within a Turn, and without flushing what host code has printed.
std::uint64_t ask(const char* name, const Words& words, const Frames& frames);

/// Tells the worker, if that could be news to it.
void note_clock_reading();

/// The library's handler.
void on_signal(int signal, siginfo_t* information, void* context);

/// Sends a call that gets no answer. Safe in a signal handler.
[[noreturn]] void last_words(const char* name, const Words& words);

template <typename T>
std::uint64_t word(T value) {
  if constexpr (std::is_pointer_v<T>)
    return reinterpret_cast<std::uintptr_t>(value);
  else
    return static_cast<std::uint64_t>(value);
}

/// Maps the window and meets the worker.
Entry start();

/// A kernel or variable that the executable has registered.
struct Registered {
  const char* name = "";
  /// Of its image's container, in the executable's file.
  std::uint64_t offset = 0;
};
Registered registered_at(std::uint64_t address);

/// What the executable's addresses count from.
std::uintptr_t load_address();
/// The offset in its file of one of the executable's addresses, or 0 for any other.
std::uint64_t file_offset(std::uintptr_t address);

}  // namespace warpjudge::native
