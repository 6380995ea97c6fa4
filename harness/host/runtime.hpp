#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "harness/device/device.hpp"
#include "harness/host/kernel.hpp"

namespace warpjudge {

/// One kind of launch, and how often it was made.
struct LaunchRecord {
  std::string kernel;
  Dim3 grid;
  Dim3 block;
  std::uint64_t count = 1;
};

/// What one call of a solution did.
struct Run {
  std::vector<Finding> findings;
  std::vector<LaunchRecord> launches;
  std::string output;
  /// Only for a timed run.
  double microseconds = 0;
  /// If not, host code did the same as it would on any data.
  bool has_read_device = false;
};

/// Device memory that host code may name.
struct Region {
  Address start = 0;
  std::uint64_t bytes = 0;
  std::string name;
  bool read_only = false;
  /// Host code may read it through its pointer.
  bool host_readable = false;
};

/// The CUDA runtime, as a submission's host code sees it. It checks each request, the same way on
/// every device, and passes on those that are sound. All streams are one, in the order of the
/// calls.
class Runtime {
 public:
  /// `card` is the one whose limits hold, which the emulator may be standing in for.
  Runtime(Device& device, Card card, const Image& image, std::uint64_t memory_limit_bytes);

  /// Starts a run with nothing left from the one before.
  void begin(const std::vector<Region>& arguments, bool timed);
  /// Waits for the device and frees what host code did not.
  Run end();

  /// Names the call that the next requests come from, for findings.
  void enter(std::string call, Place place);
  void rename_call(std::string call) { call_ = std::move(call); }
  /// True once host code must not go on: after a fault, a limit or an exit.
  bool has_stopped() const { return has_stopped_; }

  /// Records a failed call and returns its error.
  CudaError refuse(const Refusal& refusal);
  /// Records a finding at the current call, and stops the run.
  void stop(Verdict verdict, std::string kind, std::string message, std::string hint = {});
  /// The same for a finding that has its own place.
  void halt(Finding finding);
  void print(std::string_view text);

  /// Zero for no bytes, or if the run has stopped at the memory limit.
  Address allocate(std::uint64_t bytes);
  CudaError release(Address address);
  std::uint64_t free_bytes() const { return memory_limit_bytes_ - allocated_bytes_; }

  /// The region that holds the address, if any.
  const Region* region_at(Address address) const;
  /// The bytes of a host-readable argument from the address on. Empty for any other address.
  std::span<const std::byte> readable_at(Address address) const;
  /// A `__device__` or `__constant__` variable, by its name in the image.
  const Region* variable(const std::string& name);

  CudaError write(Address to, std::span<const std::byte> bytes);
  CudaError read(Address from, std::span<std::byte> bytes);
  CudaError copy(Address to, Address from, std::uint64_t bytes);
  CudaError fill(Address to, std::uint8_t value, std::uint64_t bytes);
  /// Refuses unless the range lies in one region that allows the access.
  CudaError check_range(Address start, std::uint64_t bytes, bool is_write);

  /// By its name in the image.
  Kernel* kernel(const std::string& name);
  CudaError launch(const Kernel& kernel, const LaunchShape& shape,
                   std::vector<std::byte> parameters);
  void synchronize();

  const Card& card() const { return card_; }
  CudaError last_error = CudaError::success;

 private:
  void add(Finding finding);
  void record(const Kernel& kernel, const LaunchShape& shape);

  Device& device_;
  Card card_;
  ModuleId module_;
  std::vector<Kernel> kernels_;
  std::uint64_t memory_limit_bytes_;

  std::map<Address, Region> regions_;
  /// Where each live cudaMalloc was made.
  std::map<Address, Place> allocations_;
  std::map<Address, std::vector<std::byte>> readable_;
  std::uint64_t allocated_bytes_ = 0;
  std::uint64_t launch_count_ = 0;
  std::string call_;
  Place place_;
  bool is_timed_ = false;
  bool has_stopped_ = false;
  Run run_;
};

}  // namespace warpjudge
