#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/base/file_descriptor.hpp"
#include "harness/cli/parser.hpp"
#include "harness/judge/report.hpp"

namespace warpjudge {

/// Where a command writes and in which format: --format and --output.
class Destination {
 public:
  explicit Destination(Parser& parser);

  /// Call after the parse, before any slow work. Refuses to write over one of `inputs`.
  void open(const std::vector<std::string>& inputs);

  bool is_json() const { return is_json_; }
  bool has_colour() const { return has_colour_; }
  void write(std::string_view text);

 private:
  std::string format_;
  std::string path_;
  FileDescriptor file_;
  bool is_json_ = false;
  bool has_colour_ = false;
};

/// Reports a request that failed as a whole: as JSON on standard output if the arguments choose
/// that, whether or not they could be parsed, and otherwise on standard error.
void print_refusal(const Report& report, const std::vector<std::string>& arguments);

}  // namespace warpjudge
