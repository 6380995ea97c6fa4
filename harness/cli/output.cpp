#include "harness/cli/output.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "harness/base/error.hpp"
#include "harness/problem/spelling.hpp"
#include "harness/report/json.hpp"
#include "harness/report/text.hpp"

namespace warpjudge {
namespace {

bool write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor, text.data(), text.size());
    if (written < 0 && errno != EINTR) return false;
    text.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return true;
}

bool chooses_json(std::string_view format, int descriptor) {
  return format == "json" || (format != "text" && isatty(descriptor) == 0);
}

bool wants_colour(int descriptor) {
  const char* terminal = std::getenv("TERM");
  return isatty(descriptor) != 0 && std::getenv("NO_COLOR") == nullptr && terminal != nullptr &&
         std::string_view(terminal) != "dumb";
}

}  // namespace

Destination::Destination(Parser& parser) {
  parser.add("--format", format_, "FORMAT", "text or json; the default is text on a terminal");
  parser.add("--output", path_, "FILE", "Write there instead of to standard output");
}

void Destination::open(const std::vector<std::string>& inputs) {
  if (!format_.empty() && format_ != "text" && format_ != "json") {
    throw Error(Verdict::invalid_request,
                fmt::format("--format: {} is not text or json", in_quotes(format_)));
  }
  if (!path_.empty() && path_ != "-") {
    for (const std::string& input : inputs) {
      std::error_code missing;
      if (!std::filesystem::equivalent(input, path_, missing)) continue;
      throw Error(Verdict::invalid_request, fmt::format("--output would write over {}", input));
    }
    file_ = FileDescriptor(::open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (!file_) {
      throw Error(Verdict::invalid_request,
                  fmt::format("--output: cannot write {}: {}", path_, std::strerror(errno)));
    }
  }
  const int descriptor = file_ ? file_.get() : STDOUT_FILENO;
  is_json_ = chooses_json(format_, descriptor);
  has_colour_ = wants_colour(descriptor);
}

void Destination::write(std::string_view text) {
  if (write_all(file_ ? file_.get() : STDOUT_FILENO, text)) return;
  throw Error(
      Verdict::judge_error,
      fmt::format("cannot write {}: {}", file_ ? path_ : "standard output", std::strerror(errno)));
}

void print_refusal(const Report& report, const std::vector<std::string>& arguments) {
  std::string_view format;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].starts_with("--format=")) format = std::string_view(arguments[i]).substr(9);
    if (i > 0 && arguments[i - 1] == "--format") format = arguments[i];
  }
  if (chooses_json(format, STDOUT_FILENO) && write_all(STDOUT_FILENO, write_json(report, false)))
    return;
  write_all(STDERR_FILENO, write_text(report, wants_colour(STDERR_FILENO)));
}

}  // namespace warpjudge
