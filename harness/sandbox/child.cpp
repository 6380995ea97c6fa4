#include "harness/sandbox/child.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "harness/base/error.hpp"
#include "harness/base/installation.hpp"

namespace warpjudge {
namespace {

/// The last byte of a reply says whether the rest is an answer or an error's message.
constexpr char answered = 'A';
constexpr char failed = 'F';

std::string describe(int status) {
  if (WIFSIGNALED(status))
    return fmt::format("ended by a signal ({})", strsignal(WTERMSIG(status)));
  return fmt::format("exited with status {}", WEXITSTATUS(status));
}

}  // namespace

Child::Child(const std::vector<std::string>& role) : role_(role.front().substr(2)) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw Error(Verdict::judge_error,
                fmt::format("cannot start the {}: {}", role_, std::strerror(errno)));
  }
  channel_.emplace(FileDescriptor(ends[0]));
  std::vector<std::string> command{runner_path()};
  command.insert(command.end(), role.begin(), role.end());
  process_.emplace(command, FileDescriptor(ends[1]));
}

std::optional<std::string> Child::ask(const std::string& request, Clock::time_point deadline,
                                      std::span<const FileDescriptor> descriptors) {
  // A child that could not prepare has left its reason and gone, so a failed send is still read.
  channel_->send(request, descriptors, deadline);
  std::optional<Message> reply = channel_->receive(deadline);
  if (!reply || reply->bytes.empty()) {
    const bool late = Clock::now() >= deadline;
    const int status = process_->kill();
    if (late) return std::nullopt;
    const std::string output = process_->output().substr(0, 500);
    throw Error(Verdict::judge_error, fmt::format("the {} process {}{}{}", role_, describe(status),
                                                  output.empty() ? "" : ": ", output));
  }
  const char outcome = reply->bytes.back();
  reply->bytes.pop_back();
  if (outcome != answered) throw Error(Verdict::judge_error, reply->bytes);
  return std::move(reply->bytes);
}

void serve_parent(const std::function<Answer()>& prepare) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit none{0, 0};
  setrlimit(RLIMIT_CORE, &none);
  Channel channel{FileDescriptor(Process::passed_descriptor)};
  try {
    const Answer answer = prepare();
    while (std::optional<Message> request = channel.receive()) {
      if (!channel.send(answer(std::move(*request)) + answered)) break;
    }
  } catch (const std::exception& error) {
    channel.send(std::string(error.what()) + failed);
  }
  _exit(0);
}

}  // namespace warpjudge
