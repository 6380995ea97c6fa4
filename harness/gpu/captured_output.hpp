#pragma once

#include <string>

#include "harness/base/file_descriptor.hpp"

namespace warpjudge::gpu {

/// Takes this process's standard output and error for good. The driver writes what kernels print
/// there, and offers no other way to get it.
class CapturedOutput {
 public:
  CapturedOutput();

  /// What was written since the last call, up to one byte over the output limit.
  std::string take();

 private:
  FileDescriptor file_;
};

}  // namespace warpjudge::gpu
