#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/device/device.hpp"
#include "harness/emulator/work_meter.hpp"

namespace warpjudge {

namespace ptx {
struct Module;
}

/// A call from host code to a function that its module declares but does not define.
struct HostCall {
  std::string_view function;
  /// Each argument's bytes. Integers narrower than 32 bits arrive widened to 32.
  std::span<const std::span<const std::byte>> arguments;
  /// Zeroed, and empty for a function that returns nothing.
  std::span<std::byte> result;
  /// The innermost place, up the call stack, that is in the submission's own files.
  Place place;
};

/// What interpreted host code reaches outside itself.
class HostEnvironment {
 public:
  virtual ~HostEnvironment() = default;

  /// Every undefined function comes here, malloc and free too, except vprintf and __assertfail.
  /// Returning false stops the host code, with no finding from the thread.
  virtual bool call(const HostCall& call) = 0;
  /// Returning false stops the host code.
  virtual bool print(std::string_view text) = 0;
  /// Host code reads an address that is not host memory. True if `bytes` was filled all the same.
  virtual bool read_foreign(Address address, std::span<std::byte> bytes) = 0;
  /// Whether `use` is to be called, which slows host code down.
  virtual bool watches_memory() const { return false; }
  /// Host code is about to load from or store to its heap or a variable.
  virtual void use(Address /*address*/, std::uint64_t /*bytes*/, bool /*is_write*/,
                   const Place& /*place*/) {}
  /// The name of the device buffer that holds the address, for a message; else empty.
  virtual std::string device_buffer_at(Address address) = 0;
};

/// Runs a launcher, compiled to PTX `.func`s, as one thread. Its stack, heap and the module's
/// variables are host memory. Their generic addresses, and those of functions, are at or above
/// 2^56, where no device has memory. Arithmetic is never fused.
class HostThread {
 public:
  static constexpr Address first_address = Address{1} << 56;

  /// All three must outlive the thread.
  HostThread(const ptx::Module& module, HostEnvironment& environment, WorkMeter& meter);
  ~HostThread();

  /// Calls a function with each argument's bytes. Returns the finding that stopped it, if any.
  std::optional<Finding> run(const std::string& function,
                             std::span<const std::vector<std::byte>> arguments);

  /// Frees the heap and gives the module's variables their first values again.
  void reset();

  /// Zeroed heap memory, or nothing if none is left. `name` is what messages call it.
  std::optional<Address> allocate(std::uint64_t bytes, const std::string& name);
  /// False if the address is not the start of a live allocation.
  bool release(Address address);

  /// The bytes from a generic address to the end of the allocation, variable or stack that holds
  /// it. Empty if it is not host memory.
  std::span<std::byte> memory_at(Address address);

  /// The PTX name of the kernel, function or variable that starts at the address; else empty.
  std::string_view symbol_at(Address address) const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace warpjudge
