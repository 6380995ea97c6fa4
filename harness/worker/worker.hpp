#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/sandbox/child.hpp"
#include "harness/worker/protocol.hpp"

namespace warpjudge {

/// Which device to open.
struct DeviceChoice {
  /// Nothing means the emulator.
  std::optional<int> gpu;
  /// Take the path for platforms that cannot share buffers.
  bool fallback = false;
  /// For the emulator; empty means the bundled one.
  std::string card_profile;
};

/// The untrusted process that runs one submission. It opens its device as soon as it is made.
class Worker {
 public:
  static constexpr std::string_view role = "__worker";

  explicit Worker(const DeviceChoice& device);

  void load(const Setup& setup);
  bool bind(const BindRequest& request, std::span<const FileDescriptor> descriptors);
  void copy(const CopyRequest& request);
  /// Nothing if a GPU is still running at the request's time limit. The worker has then been
  /// killed.
  std::optional<RunReply> run(const RunRequest& request);

  /// The child's side, given the arguments after the role.
  [[noreturn]] static void serve(const std::vector<std::string>& arguments);

 private:
  std::string ask(const WorkerRequest& request, double seconds,
                  std::span<const FileDescriptor> descriptors = {});

  bool is_gpu_;
  Child child_;
};

}  // namespace warpjudge
