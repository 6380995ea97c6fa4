#pragma once

#include <memory>

#include "harness/base/limits.hpp"
#include "harness/base/scratch_folder.hpp"
#include "harness/compile/compile.hpp"
#include "harness/sandbox/child.hpp"

namespace warpjudge {

/// Compiles untrusted source in a confined child process, which loads NVRTC as soon as it is made.
class Compiler {
 public:
  static constexpr std::string_view role = "__compiler";

  explicit Compiler(SandboxPolicy policy, double cpu_seconds = limits::compile_seconds);

  Program compile(const CompileRequest& request);

  const Protections& protections() const { return child_.protections(); }

  /// The child's side.
  [[noreturn]] static void serve();

 private:
  double cpu_seconds_;
  std::string why_no_scratch_;
  /// Null where none can be made, which matters only to a source that needs nvcc.
  std::unique_ptr<ScratchFolder> scratch_;
  Child child_;
};

/// The program in a compiler's reply. Throws judge_error if it could not be an honest one's.
Program read_program(std::string_view reply);

/// What a process reads to load and run NVRTC and nvJitLink.
std::vector<std::string> nvrtc_paths();

}  // namespace warpjudge
