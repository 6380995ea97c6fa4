// How native host code starts and ends.

#include <dlfcn.h>
#include <unwind.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <tuple>
#include <utility>

#include "harness/host/cudart/client.hpp"
#include "harness/host/cudart/watch.hpp"

namespace warpjudge::native {
namespace {

Entry entry;

/// Whether the signal came within `free`, which `delete` ends in too.
bool is_freeing() {
  bool is_found = false;
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* found) {
        if (_Unwind_GetRegionStart(context) != word(&std::free)) return _URC_NO_REASON;
        *static_cast<bool*>(found) = true;
        return _URC_END_OF_STACK;
      },
      &is_found);
  return is_found;
}

__attribute__((constructor)) void set_up() {
  // As on a terminal, so that a crash loses no whole line.
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  entry = start();
  // Its own stack lets the handler run when the program's has overflowed.
  static char spare_stack[128 << 10];
  const stack_t stack{.ss_sp = spare_stack, .ss_size = sizeof spare_stack};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP})
    sigaction(signal, &action, nullptr);
  on_exit([](int status, void*) { forward(exit_call, {word(status)}); }, nullptr);
}

template <typename T, std::size_t>
using Each = T;

template <std::size_t... integer, std::size_t... real>
void call_entry(std::index_sequence<integer...>, std::index_sequence<real...>) {
  std::array<double, sizeof...(real)> reals{};
  std::memcpy(reals.data(), entry.reals.data(), sizeof reals);
  using Launcher = void(Each<std::uint64_t, integer>..., Each<double, real>...);
  reinterpret_cast<Launcher*>(load_address() + entry.address)(entry.integers[integer]...,
                                                              reals[real]...);
}

int in_place_of_main(int, char**, char**) {
  call_entry(std::make_index_sequence<std::tuple_size_v<decltype(entry.integers)>>(),
             std::make_index_sequence<std::tuple_size_v<decltype(entry.reals)>>());
  std::fflush(stdout);
  last_words(return_call, {});
}

}  // namespace

void on_signal(int signal, siginfo_t* information, void* context) {
  // Unwinding a damaged stack can fault too.
  static thread_local volatile bool is_handling = false;
  if (is_handling) {
    std::signal(signal, SIG_DFL);
    return;
  }
  is_handling = true;
  if (resolve_signal(signal, *information, context)) {
    is_handling = false;
    return;
  }
  // The kernel gives no address for one that is beyond any that a process could have.
  last_words(
      crash_call,
      {word(signal), information->si_code == SI_KERNEL ? UINT64_MAX : word(information->si_addr),
       word(is_freeing())});
}

using Main = int(int, char**, char**);

WARPJUDGE_EXPORT int __libc_start_main(Main* main, int count, char** arguments, void* first,
                                       void* second, void* third, void* fourth) {
  auto* real =
      reinterpret_cast<decltype(__libc_start_main)*>(dlsym(RTLD_NEXT, "__libc_start_main"));
  return real(entry.address != 0 ? in_place_of_main : main, count, arguments, first, second, third,
              fourth);
}

}  // namespace warpjudge::native
