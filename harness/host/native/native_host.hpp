#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/compile/program.hpp"
#include "harness/emulator/work_meter.hpp"
#include "harness/host/host_code.hpp"
#include "harness/host/native/host_process.hpp"
#include "harness/host/native/page_watch.hpp"

namespace warpjudge {

/// Runs host code that nvcc built, in a new process each time, and answers its calls from the same
/// tables as an interpreted launcher's.
class NativeHost final : public HostCode {
 public:
  NativeHost(const Program& program, Runtime& runtime, WorkMeter& meter, FileDescriptor supervisor);

  /// Calls a launcher in place of `main`. Each argument is its bits.
  void call(const Declaration& entry, std::span<const std::uint64_t> arguments,
            const std::vector<Region>& buffers, double seconds);
  /// Runs `main`. Returns the exit status, unless the run stopped first.
  std::optional<int> run(const std::vector<std::string>& arguments, std::string_view input,
                         double seconds);

  bool read(Address from, std::span<std::byte> bytes) override;
  bool write(Address to, std::span<const std::byte> bytes) override;
  bool is_device(Address address) override { return runtime().region_at(address) != nullptr; }
  bool is_pinned(Address address) const override { return pinned_.contains(address); }
  Address intern(std::string_view text) override;
  Address allocate(Memory kind, std::uint64_t bytes) override;
  CudaError release(Address address) override;
  DeviceName device_name(Address address) override;
  std::vector<std::byte> gather(const Kernel& kernel, Address pointers) override;
  bool is_program() const override { return is_program_; }

 private:
  struct Variable {
    DeviceName name;
    bool is_managed = false;
  };
  /// Whole pages of the process that stand for device memory.
  struct Claim {
    std::uint64_t bytes = 0;
    /// Null where any use faults.
    std::unique_ptr<Mapping> mapping;
  };

  std::optional<int> serve(const native::Entry& entry, const std::vector<Region>& buffers,
                           const std::vector<std::string>& arguments, std::string_view input,
                           double seconds);
  /// False if the process has memory of its own where the device has.
  bool lay_out(const std::vector<Region>& buffers);
  /// As errno. `start` and `end` need not be on pages.
  int claim(Address start, Address end, bool is_mapped);
  std::span<std::byte> mapped(Address start, std::uint64_t bytes) const;

  /// False once host code has returned.
  bool answer(const native::Call& call);
  void update_watch();
  /// Nothing if host code did not survive the order.
  std::optional<native::Words> order(const native::Order& order, const FileDescriptor& file = {});
  Place place_of(const native::Frames& frames) const;

  NativeCode code_;
  std::vector<Variable> variables_;
  WorkMeter& meter_;
  SupervisorLink supervisor_;

  std::optional<HostProcess> process_;
  bool is_program_ = false;
  std::string call_name_;
  std::map<Address, Claim> claims_;
  std::set<Address> pinned_;
  PageWatch watch_;
  std::map<Address, DeviceName> names_;
  std::map<std::string, Address, std::less<>> strings_;
};

}  // namespace warpjudge
