#pragma once

#include "harness/compile/compile.hpp"
#include "harness/sandbox/child.hpp"

namespace warpjudge {

/// Compiles untrusted source in a child process, which loads NVRTC as soon as it is made.
class Compiler {
 public:
  static constexpr std::string_view role = "__compiler";

  Compiler() : child_({std::string(role)}) {}

  Program compile(const CompileRequest& request);

  /// The child's side.
  [[noreturn]] static void serve();

 private:
  Child child_;
};

}  // namespace warpjudge
