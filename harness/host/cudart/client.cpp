#include "harness/host/cudart/client.hpp"

#include <link.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>
#include <unwind.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/host/cudart/watch.hpp"

namespace warpjudge::native {
namespace {

char* window = nullptr;
dl_phdr_info executable{};
std::mutex one_call_at_a_time;
thread_local bool has_turn = false;
/// This thread has not read a clock since its last call, or ever.
thread_local bool is_clock_news = true;
std::atomic<std::uint32_t> threads_seen = 0;
std::atomic<std::uint64_t> answered_at = 0;

std::uint64_t nanoseconds_now() {
  timespec now{};
  LIBRARY_OWN(clock_gettime)(CLOCK_MONOTONIC, &now);
  return std::uint64_t{1'000'000'000} * now.tv_sec + now.tv_nsec;
}

char* pointer(std::uint64_t address) { return reinterpret_cast<char*>(address); }

void send_call(const char* name, const Words& words, const Frames& frames) {
  static thread_local const std::uint32_t thread = threads_seen++;
  Call call{.words = words,
            .frames = frames,
            .thread = thread,
            .has_own_default_stream = has_own_default_stream,
            .host_nanoseconds = nanoseconds_now() - answered_at};
  std::strncpy(call.name.data(), name, call.name.size() - 1);
  while (LIBRARY_OWN(write)(socket_descriptor, &call, sizeof call) < 0) {
    if (errno != EINTR) _exit(1);
  }
}

/// `file` is set if one comes with the order.
Order receive_order(int& file) {
  Order order;
  iovec data{&order, sizeof order};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof file)];
  msghdr header{
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
  ssize_t count = 0;
  do count = recvmsg(socket_descriptor, &header, 0);
  while (count < 0 && errno == EINTR);
  if (count != sizeof order) _exit(1);
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&header))
    std::memcpy(&file, CMSG_DATA(rights), sizeof file);
  return order;
}

std::uint64_t map_at(const Order& order, int protection, int flags, int file) {
  void* wanted = pointer(order.address);
  void* got = mmap(wanted, order.bytes, protection, flags | MAP_FIXED_NOREPLACE, file, 0);
  const int error = got == wanted ? 0 : got == MAP_FAILED ? errno : EEXIST;
  // Linux before 4.17 takes the address as a hint.
  if (got != wanted && got != MAP_FAILED) munmap(got, order.bytes);
  if (file >= 0) close(file);
  return error;
}

void gather(const Order& order) {
  std::vector<Piece> pieces(order.bytes);
  std::memcpy(pieces.data(), window, pieces.size() * sizeof(Piece));
  const auto* const* values = reinterpret_cast<const void* const*>(order.address);
  std::memset(window, 0, pieces.back().offset);
  for (const Piece& piece : pieces) std::memcpy(window + piece.offset, *values++, piece.bytes);
}

Words carry_out(const Order& order, int file) {
  switch (order.verb) {
    case Verb::read: std::memcpy(window, pointer(order.address), order.bytes); break;
    case Verb::write: std::memcpy(pointer(order.address), window, order.bytes); break;
    case Verb::keep: return {word(strndup(window, order.bytes))};
    case Verb::reserve:
      return {map_at(order, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1)};
    case Verb::map: return {map_at(order, PROT_READ | PROT_WRITE, MAP_SHARED, file)};
    case Verb::release: munmap(pointer(order.address), order.bytes); break;
    case Verb::identify: {
      const Registered registered = registered_at(order.address);
      const std::size_t length = strnlen(registered.name, window_bytes);
      std::memcpy(window, registered.name, length);
      return {length, registered.offset};
    }
    case Verb::gather: gather(order); break;
    case Verb::watch: watch({reinterpret_cast<const Watched*>(window), order.bytes}); break;
    case Verb::finish: break;
  }
  return {};
}

/// Whether the executable takes from a library a function whose name starts so.
bool imports(std::string_view name) {
  std::uintptr_t names = 0;
  std::size_t bytes = 0;
  for (const ElfW(Phdr) & segment : std::span(executable.dlpi_phdr, executable.dlpi_phnum)) {
    if (segment.p_type != PT_DYNAMIC) continue;
    const auto* entry = reinterpret_cast<const ElfW(Dyn)*>(load_address() + segment.p_vaddr);
    for (; entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag == DT_STRTAB) names = entry->d_un.d_ptr;
      if (entry->d_tag == DT_STRSZ) bytes = entry->d_un.d_val;
    }
  }
  // Not every loader relocates the table.
  if (names < load_address()) names += load_address();
  return std::string_view(pointer(names), bytes).find(name) != std::string_view::npos;
}

}  // namespace

std::uintptr_t load_address() { return executable.dlpi_addr; }

std::uint64_t file_offset(std::uintptr_t address) {
  for (int i = 0; i < executable.dlpi_phnum; ++i) {
    const ElfW(Phdr)& segment = executable.dlpi_phdr[i];
    const std::uint64_t within = address - load_address() - segment.p_vaddr;
    if (segment.p_type == PT_LOAD && within < segment.p_filesz) return segment.p_offset + within;
  }
  return 0;
}

Frames frames_here() {
  struct Walk {
    Frames frames{};
    std::size_t count = 0;
  } walk;
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* state) {
        auto& [frames, count] = *static_cast<Walk*>(state);
        int is_exact = 0;
        // A return address belongs to whatever follows the call.
        const std::uintptr_t after = _Unwind_GetIPInfo(context, &is_exact);
        const std::uintptr_t address = after - (is_exact != 0 ? 0 : 1);
        if (file_offset(address) != 0) frames[count++] = address - load_address();
        return count < frames.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &walk);
  return walk.frames;
}

thread_local bool has_own_default_stream = false;

Turn::Turn() : callers_errno_(errno) {
  has_turn = true;
  one_call_at_a_time.lock();
}

Turn::~Turn() {
  one_call_at_a_time.unlock();
  has_turn = false;
  errno = callers_errno_;
}

bool Turn::is_mine() { return has_turn; }

std::uint64_t ask(const char* name, const Words& words, const Frames& frames) {
  send_call(name, words, frames);
  while (true) {
    int file = -1;
    const Order order = receive_order(file);
    if (order.verb == Verb::finish) {
      restore_watch();
      answered_at = nanoseconds_now();
      return order.address;
    }
    send_call("", carry_out(order, file), {});
  }
}

std::uint64_t forward(const char* name, const Words& words, const Frames& frames) {
  const int callers_errno = errno;
  std::fflush(stdout);
  errno = callers_errno;
  const Turn turn;
  is_clock_news = true;
  return ask(name, words, frames);
}

void note_clock_reading() {
  if (window == nullptr || has_turn || !std::exchange(is_clock_news, false)) return;
  const Frames frames = frames_here();
  const Turn turn;
  ask(clock_call, {}, frames);
}

void last_words(const char* name, const Words& words) {
  send_call(name, words, frames_here());
  _exit(1);
}

Entry start() {
  // The executable comes first.
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t, void*) {
        executable = *info;
        return 1;
      },
      nullptr);
  void* mapped =
      mmap(nullptr, window_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, window_descriptor, 0);
  if (mapped == MAP_FAILED) {
    std::fputs("This program was built by Warpjudge, and runs only under `runner exec`.\n", stderr);
    _exit(127);
  }
  close(window_descriptor);
  window = static_cast<char*>(mapped);
  forward(start_call, {word(imports("cudaStreamCreateWith"))}, {});
  Entry entry;
  std::memcpy(static_cast<void*>(&entry), window, sizeof entry);
  return entry;
}

}  // namespace warpjudge::native
