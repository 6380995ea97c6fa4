#include "harness/service/grading/judge.hpp"

#include <fmt/format.h>
#include <sys/socket.h>

#include <array>
#include <cstdlib>

#include "harness/base/strings.hpp"
#include "harness/base/system/installation.hpp"
#include "harness/report/json.hpp"
#include "harness/sandbox/wire.hpp"

namespace warpjudge::service {
namespace {

constexpr double seconds_to_start = 120;
constexpr double seconds_to_end = 10;
constexpr double seconds_between_looks = 0.1;

JudgeSettings settings_for(const DeviceOptions& device) {
  JudgeSettings settings{
      device.kind,         device.gpu_index, device.fallback,         device.allow_emulator,
      device.card_profile, device.sandbox,   device.benchmark_seconds};
  for (const char* name : {"WARPJUDGE_LOCKS", "WARPJUDGE_LANDLOCK", "WARPJUDGE_TRACE"}) {
    if (const char* value = std::getenv(name)) settings.environment[name] = value;
  }
  return settings;
}

}  // namespace

GradeReply reply_of(const Report& report) {
  return {report.verdict, report.summary, report.problem ? report.problem->hash : "",
          write_json(report, true)};
}

Judge::Judge(const DeviceOptions& device) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw system_failure("cannot start a judge");
  }
  socket_ = ends[0];
  channel_.emplace(FileDescriptor(socket_), SIZE_MAX);
  process_.emplace(std::vector{runner_path(), std::string(role)}, FileDescriptor(ends[1]));
  channel_->send(wire::encode(settings_for(device)));
  if (!channel_->has_news(seconds_from_now(seconds_to_start))) {
    throw Error(Verdict::judge_error, "the judge did not open its device in time");
  }
  const auto greeting = wire::decode<Greeting>(receive());
  if (const auto* failure = std::get_if<GradeReply>(&greeting))
    throw Error(failure->verdict, failure->summary);
  device_info_ = std::get<DeviceInfo>(greeting);
}

Judge::~Judge() {
  // Its end closes once all its processes have gone, and so have left the GPU.
  shutdown(socket_, SHUT_WR);
  const Clock::time_point deadline = seconds_from_now(seconds_to_end);
  while (channel_->receive(deadline)) continue;
}

std::string Judge::receive() {
  if (std::optional<Message> message = channel_->receive()) return std::move(message->bytes);
  process_->kill();
  const std::string output = process_->output();
  const std::string_view last_words = split(trim(output), '\n').back();
  throw Error(Verdict::judge_error, fmt::format("the judge's process died{}{:.300}",
                                                last_words.empty() ? "" : ": ", last_words));
}

std::optional<GradeReply> Judge::grade(const GradeRequest& request,
                                       const std::function<bool()>& gives_up) {
  channel_->send(wire::encode(request), {}, seconds_from_now(seconds_to_start));
  while (!channel_->has_news(seconds_from_now(seconds_between_looks))) {
    if (gives_up()) return std::nullopt;
  }
  return wire::decode<GradeReply>(receive());
}

}  // namespace warpjudge::service
