#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/base/finding.hpp"
#include "harness/base/number.hpp"
#include "harness/compile/image.hpp"

namespace warpjudge {

struct DeclaredParameter {
  std::string name;
  /// As the source would spell it, such as "const float*".
  std::string spelling;
  bool is_pointer = false;
  /// Of the value, or of what a pointer points to. Nothing for any other type.
  std::optional<NumberType> type;
};

/// A kernel or a host function that the submission defines.
struct Declaration {
  std::string name;
  /// Its name in the PTX: the image's for a kernel, the host code's otherwise.
  std::string symbol;
  bool is_kernel = false;
  std::vector<DeclaredParameter> parameters;
  Place place;
};

/// A compiled submission. It can run only if its findings force no verdict.
struct Program {
  std::vector<Finding> findings;
  Image image;
  /// The host functions, as PTX `.func`s for a HostThread.
  std::string host_ptx;
  /// The image's name for each kernel and variable that host code can name.
  std::map<std::string, std::string> device_names;
  std::vector<Declaration> declarations;
  /// Of its `__device__` variables together.
  std::uint64_t variable_bytes = 0;
};

}  // namespace warpjudge
