#include "harness/host/cudart/watch.hpp"

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

#include "harness/host/cudart/client.hpp"

namespace warpjudge::native {
namespace {

// Only a thread that has the Turn uses these.
std::array<Watched, max_watched> watched;
std::size_t watched_count = 0;
/// How many reasons there are to leave every page open.
int openers = 0;
bool is_open_for_library = false;

std::atomic<bool> is_watching = false;
/// Counts the times that pages have been opened.
std::atomic<std::uint64_t> epoch = 0;
thread_local std::uint64_t epoch_of_last_retry = 0;

/// The pages that are open until this thread's current instruction ends.
thread_local std::array<std::uint64_t, 4> stepped;
thread_local std::size_t stepped_count = 0;

#if defined(__x86_64__)
greg_t* registers_of(void* context) { return static_cast<ucontext_t*>(context)->uc_mcontext.gregs; }
bool faulted_on_write(void* context) { return (registers_of(context)[REG_ERR] & 2) != 0; }
/// Asks for a SIGTRAP after the next instruction. False where a process cannot.
bool set_stepping(void* context, bool is_on) {
  constexpr greg_t trap_flag = 0x100;
  greg_t& flags = registers_of(context)[REG_EFL];
  flags = is_on ? flags | trap_flag : flags & ~trap_flag;
  return true;
}
#else
bool faulted_on_write(void*) { return false; }
bool set_stepping(void*, bool) { return false; }
#endif

std::uint64_t page_size() { return sysconf(_SC_PAGESIZE); }

void set_access(std::uint64_t start, std::uint64_t end, int access) {
  mprotect(reinterpret_cast<void*>(start), end - start, access);
}

int access_to(const Watched& run) { return run.is_readable ? PROT_READ : PROT_NONE; }

/// The last, and so the strictest, that overlaps a range. Null if none does.
const Watched* watched_in(std::uint64_t start, std::uint64_t bytes) {
  for (std::size_t i = watched_count; i-- > 0;) {
    if (start < watched[i].end && watched[i].start < start + bytes) return &watched[i];
  }
  return nullptr;
}

void open_pages() {
  if (openers++ > 0) return;
  for (const Watched& run : std::span(watched).first(watched_count))
    set_access(run.start, run.end, PROT_READ | PROT_WRITE);
  ++epoch;
}

void close_pages() {
  if (--openers > 0) return;
  for (const Watched& run : std::span(watched).first(watched_count))
    set_access(run.start, run.end, access_to(run));
}

/// A program that has a handler of its own would take the faults for crashes.
bool can_catch_faults() {
  return std::ranges::all_of(std::array{SIGSEGV, SIGTRAP}, [](int signal) {
    struct sigaction action {};
    sigset_t blocked;
    sigaction(signal, nullptr, &action);
    pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
    return action.sa_sigaction == on_signal && sigismember(&blocked, signal) == 0;
  });
}

bool end_step(void* context) {
  if (stepped_count == 0) return false;
  set_stepping(context, false);
  const Turn turn;
  for (const std::uint64_t page : std::span(stepped).first(std::exchange(stepped_count, 0))) {
    const Watched* run = watched_in(page, 1);
    if (run != nullptr && openers == 0) set_access(page, page + page_size(), access_to(*run));
  }
  return true;
}

/// Another thread may have opened the page since the fault, so the instruction gets another try.
bool may_retry() {
  const std::uint64_t now = epoch;
  return std::exchange(epoch_of_last_retry, now) != now;
}

bool resolve_fault(std::uint64_t address, void* context) {
  if (Turn::is_mine()) {
    if (is_open_for_library || watched_in(address, 1) == nullptr) return false;
    is_open_for_library = true;
    open_pages();
    return true;
  }
  const Frames frames = frames_here();
  const Turn turn;
  const Watched* run = watched_in(address, 1);
  if (run == nullptr || openers > 0) return may_retry();
  const bool is_write = run->is_readable || faulted_on_write(context);
  const bool may_step = ask(use_call, {address, 1, word(is_write)}, frames) != 0;
  const std::uint64_t page = address - address % page_size();
  if (mprotect(reinterpret_cast<void*>(page), page_size(), PROT_READ | PROT_WRITE) != 0)
    return false;
  if (may_step && stepped_count < stepped.size() && set_stepping(context, true))
    stepped[stepped_count++] = page;
  return true;
}

}  // namespace

void watch(std::span<const Watched> pages) {
  open_pages();
  watched_count = can_catch_faults() ? std::min(pages.size(), watched.size()) : 0;
  std::copy_n(pages.begin(), watched_count, watched.begin());
  is_watching = watched_count > 0;
  close_pages();
}

void restore_watch() {
  if (std::exchange(is_open_for_library, false)) close_pages();
}

bool resolve_signal(int signal, const siginfo_t& information, void* context) {
  if (signal == SIGTRAP) return end_step(context);
  return signal == SIGSEGV && information.si_code == SEGV_ACCERR && epoch > 0 &&
         resolve_fault(word(information.si_addr), context);
}

OpenBuffer::OpenBuffer(std::uint64_t start, std::size_t bytes) : start_(start) {
  if (!is_watching || Turn::is_mine()) return;
  const Turn turn;
  is_open_ = watched_in(start, bytes) != nullptr;
  if (is_open_) open_pages();
}

OpenBuffer::~OpenBuffer() {
  if (!is_open_) return;
  const Turn turn;
  close_pages();
}

void OpenBuffer::note_use(std::size_t bytes, bool is_write) const {
  if (!is_open_ || bytes == 0) return;
  const Frames frames = frames_here();
  const Turn turn;
  ask(use_call, {start_, bytes, word(is_write)}, frames);
}

}  // namespace warpjudge::native
