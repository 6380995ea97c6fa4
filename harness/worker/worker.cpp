#include "harness/worker/worker.hpp"

#include <fmt/format.h>

#include "harness/worker/protocol_wire.hpp"

namespace warpjudge {
namespace {

/// For requests that run none of the submission's code.
constexpr double patience_seconds = 120;
/// The emulator stops itself by its own clock. Real time this many times longer means a hang.
constexpr double emulator_slowness = 50;

std::vector<std::string> command(const DeviceChoice& device) {
  return {std::string(Worker::role), device.gpu ? std::to_string(*device.gpu) : "emulator",
          device.fallback ? "fallback" : "usual", device.card_profile};
}

}  // namespace

Worker::Worker(const DeviceChoice& device)
    : is_gpu_(device.gpu.has_value()), child_(command(device)) {}

std::string Worker::ask(const WorkerRequest& request, double seconds,
                        std::span<const FileDescriptor> descriptors) {
  std::optional<std::string> reply =
      child_.ask(wire::encode(request), seconds_from_now(seconds), descriptors);
  if (reply) return std::move(*reply);
  throw Error(Verdict::judge_error,
              fmt::format("the worker gave no answer in {:.0f} seconds", seconds));
}

void Worker::load(const Setup& setup) { ask(setup, patience_seconds); }

bool Worker::bind(const BindRequest& request, std::span<const FileDescriptor> descriptors) {
  return wire::decode<bool>(ask(request, patience_seconds, descriptors));
}

void Worker::copy(const CopyRequest& request) { ask(request, patience_seconds); }

std::optional<RunReply> Worker::run(const RunRequest& request) {
  if (!is_gpu_) {
    return wire::decode<RunReply>(
        ask(request, patience_seconds + emulator_slowness * request.seconds));
  }
  const Clock::time_point start = Clock::now();
  const std::optional<std::string> bytes =
      child_.ask(wire::encode(WorkerRequest(request)), seconds_from_now(request.seconds));
  if (!bytes) return std::nullopt;
  auto reply = wire::decode<RunReply>(*bytes);
  reply.seconds = seconds_since(start);
  return reply;
}

}  // namespace warpjudge
