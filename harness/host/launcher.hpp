#pragma once

#include <cstring>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "harness/compile/program.hpp"
#include "harness/emulator/host_thread.hpp"
#include "harness/host/runtime.hpp"
#include "harness/ptx/module.hpp"

namespace warpjudge {

/// Interprets a submission's host code, and answers its calls from the tables in runtime_calls.cpp
/// and library_calls.cpp.
class Launcher final : private HostEnvironment {
 public:
  /// What the calls keep between them within one run.
  struct State {
    struct PendingLaunch {
      const Kernel* kernel = nullptr;
      LaunchShape shape;
    };
    /// By parameter buffer. They can nest, since an argument may be a call that launches.
    std::map<Address, PendingLaunch> pending_launches;
    std::set<std::uint64_t> streams;
    std::set<std::uint64_t> events;
    /// Above the values that name the default streams.
    std::uint64_t next_handle = 0x100;
    /// The size of each cudaMallocHost.
    std::map<Address, std::uint64_t> pinned;
    std::map<std::string, Address, std::less<>> strings;
    unsigned random_seed = 1;
  };

  Launcher(const Program& program, Runtime& runtime, WorkMeter& meter);

  /// Calls a host function. Each argument is its bits, as wide as they come.
  void run(const std::string& function, std::span<const std::uint64_t> arguments);
  /// Gives globals and statics their first values again, and frees the heap.
  void reset();

  /// Host memory for a call to read or write. If it is not all there, the run stops and the result
  /// is empty.
  std::span<std::byte> memory(Address address, std::uint64_t bytes);
  /// The C string at an address.
  std::string text_at(Address address);
  /// The address of a C string with this text.
  Address intern(std::string_view text);
  /// Zero if the run has stopped at the memory limit.
  Address allocate(std::uint64_t bytes);
  /// The image's name for the kernel or variable that host code names by this address; else empty.
  std::string device_name(Address address) const;

  template <typename T>
  void store(Address address, T value) {
    const std::span<std::byte> bytes = memory(address, sizeof value);
    if (!bytes.empty()) std::memcpy(bytes.data(), &value, sizeof value);
  }

  Runtime& runtime() { return runtime_; }
  HostThread& thread() { return thread_; }
  State& state() { return state_; }

 private:
  bool call(const HostCall& call) override;
  bool print(std::string_view text) override;
  bool read_foreign(Address address, std::span<std::byte> bytes) override;
  std::string device_buffer_at(Address address) override;

  Runtime& runtime_;
  WorkMeter& meter_;
  ptx::Module module_;
  std::map<std::string, std::string> device_names_;
  HostThread thread_;
  State state_;
  std::string call_name_;
  int call_line_ = 0;
};

}  // namespace warpjudge
