#include "harness/compile/compiler.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "harness/base/installation.hpp"
#include "harness/base/limits.hpp"
#include "harness/compile/diagnostics.hpp"
#include "harness/compile/linker.hpp"
#include "harness/compile/program_wire.hpp"

namespace warpjudge {

Program Compiler::compile(const CompileRequest& request) {
  const std::optional<std::string> reply =
      child_.ask(wire::encode(request), seconds_from_now(limits::compile_seconds));
  if (reply) return wire::decode<Program>(*reply);
  return {.findings = {compile_error(
              {}, fmt::format("compiling took over {} seconds", limits::compile_seconds),
              "Look for a very large unrolled loop, array or template recursion.")}};
}

void Compiler::serve() {
  serve_parent([] {
    nvrtc_version();
    load_linker();
    // NVRTC looks for a quoted header in the working directory, which has nothing to do with the
    // submission. Turning that search off would also break the toolkit's own headers.
    std::filesystem::current_path(data_path("include"));
    return [](const Message& request) {
      return wire::encode(warpjudge::compile(wire::decode<CompileRequest>(request.bytes)));
    };
  });
}

}  // namespace warpjudge
