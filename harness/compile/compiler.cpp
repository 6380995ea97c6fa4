#include "harness/compile/compiler.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <filesystem>

#include "harness/base/installation.hpp"
#include "harness/compile/diagnostics.hpp"
#include "harness/compile/linker.hpp"
#include "harness/compile/nvcc.hpp"
#include "harness/compile/program_wire.hpp"
#include "harness/compile/toolkit.hpp"
#include "harness/sandbox/vet.hpp"

namespace warpjudge {
namespace {

namespace fs = std::filesystem;

/// The limit is on CPU time, so that a busy machine changes no verdict. This much more real time
/// is the machine's failure.
constexpr double patience_seconds = 240;
constexpr const char* too_large_hint =
    "Look for a very large unrolled loop, initialised array, macro or template recursion.";

std::unique_ptr<ScratchFolder> scratch_for_nvcc(std::string& failure) {
  ScratchFolder::sweep();
  if (nvcc_path().empty()) return nullptr;
  try {
    auto scratch = std::make_unique<ScratchFolder>();
    // The child gets a folder within, so that this one stays ours even if it is another user.
    scratch->write("child/keep", "");
    chmod(scratch->path().c_str(), S_IRWXU | S_IXOTH);
    chmod((scratch->path() + "/child").c_str(), S_IRWXU);
    return scratch;
  } catch (const Error& error) {
    failure = error.what();
    return nullptr;
  }
}

Confinement confinement_for(const ScratchFolder* scratch, double cpu_seconds) {
  Confinement confinement{.needs = Needs::programs,
                          .readable = nvrtc_paths(),
                          .writable = {"/dev/null"},
                          .scratch = scratch != nullptr ? scratch->path() + "/child" : "",
                          .cpu_seconds = static_cast<std::uint64_t>(2 * cpu_seconds) + 2,
                          .memory_bytes = 2 * limits::compile_memory_bytes};
  confinement.readable.push_back(data_path("include"));
  if (nvcc_path().empty()) return confinement;
  const std::string& root = toolkit().root;
  confinement.readable.insert(confinement.readable.end(),
                              {root + "/bin", root + "/nvvm", root + "/targets", "/bin", "/usr/bin",
                               "/usr/libexec", "/usr/include", "/usr/local/include"});
  return confinement;
}

Program refusal(std::string message) {
  return {.findings = {compile_error({}, std::move(message), too_large_hint)}};
}

Program out_of_memory() {
  return refusal(
      fmt::format("compiling needs over {} GiB of memory", limits::compile_memory_bytes >> 30));
}

std::string answer(const Message& request) {
  try {
    std::string reply = wire::encode(compile(wire::decode<CompileRequest>(request.bytes)));
    if (reply.size() < limits::reply_bytes) return reply;
    return wire::encode(
        refusal(fmt::format("the compiled code is over {} MiB", limits::reply_bytes >> 20)));
  } catch (const std::bad_alloc&) {
    return wire::encode(out_of_memory());
  }
}

}  // namespace

Compiler::Compiler(SandboxPolicy policy, double cpu_seconds)
    : cpu_seconds_(cpu_seconds),
      scratch_(scratch_for_nvcc(why_no_scratch_)),
      child_({std::string(role)}, confinement_for(scratch_.get(), cpu_seconds), policy) {}

Program Compiler::compile(const CompileRequest& request) {
  Reply reply;
  try {
    reply = child_.ask(wire::encode(request), {cpu_seconds_ + patience_seconds, cpu_seconds_,
                                               limits::compile_memory_bytes});
  } catch (const ChildFailure& failure) {
    if (!failure.has_crashed && why_no_scratch_.empty()) throw;
    if (!failure.has_crashed) throw Error(Verdict::judge_error, why_no_scratch_);
    // It would crash again, so a retry is no use. But the source may be valid.
    return {.findings = {{.verdict = Verdict::unsupported,
                          .kind = "unsupported_source",
                          .message = "compiling this source crashed: " + failure.event,
                          .hint = too_large_hint}}};
  }
  if (reply.overrun == Overrun::none) return read_program(reply.bytes);
  if (reply.overrun == Overrun::memory) return out_of_memory();
  if (reply.overrun == Overrun::cpu) {
    return refusal(fmt::format("compiling takes over {:g} s of CPU time", cpu_seconds_));
  }
  throw Error(Verdict::judge_error,
              "the compiler gave no answer in time. Is the machine too busy?");
}

void Compiler::serve() {
  serve_parent([] {
    nvrtc_version();
    load_linker();
    // NVRTC looks for a quoted header in the working directory, which has nothing to do with the
    // submission. Turning that search off would also break the toolkit's own headers.
    fs::current_path(data_path("include"));
    return answer;
  });
}

Program read_program(std::string_view reply) {
  auto program = wire::decode<Program>(reply);
  vet(program.findings, {Verdict::compile_error, Verdict::unsupported, Verdict::memory_limit});
  for (Declaration& declaration : program.declarations) {
    shorten(declaration.name);
    for (DeclaredParameter& parameter : declaration.parameters) shorten(parameter.spelling);
  }
  return program;
}

std::vector<std::string> nvrtc_paths() {
  std::vector<std::string> paths = system_library_paths();
  paths.insert(paths.end(), toolkit().include_folders.begin(), toolkit().include_folders.end());
  for (const fs::path library : {toolkit().nvrtc_library, toolkit().linker_library}) {
    paths.insert(paths.end(), {library.parent_path(), fs::canonical(library).parent_path()});
  }
  return paths;
}

}  // namespace warpjudge
