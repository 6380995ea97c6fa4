#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/sandbox/channel.hpp"
#include "harness/sandbox/process.hpp"

namespace warpjudge {

/// The runner started again in an untrusted role, which answers each request with one reply.
///
/// It is a new program and not a fork, so it holds none of the judge's secrets. It dies with this
/// object, and with the thread that made it.
class Child {
 public:
  /// `role` is the hidden command that the child runs, with its arguments.
  explicit Child(const std::vector<std::string>& role);

  /// The reply, or nothing if the deadline passed, in which case the child has been killed. Throws
  /// judge_error if the child failed or died.
  std::optional<std::string> ask(const std::string& request, Clock::time_point deadline,
                                 std::span<const FileDescriptor> descriptors = {});

 private:
  std::string role_;
  std::optional<Channel> channel_;
  std::optional<Process> process_;
};

/// The child's side. `prepare` runs at once, while the judge is busy with other things, and returns
/// the function that answers each request. An exception from either reaches the judge.
using Answer = std::function<std::string(Message request)>;
[[noreturn]] void serve_parent(const std::function<Answer()>& prepare);

}  // namespace warpjudge
