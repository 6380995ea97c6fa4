#include "harness/compile/toolkit.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <optional>

#include "harness/base/error.hpp"
#include "harness/base/installation.hpp"

namespace warpjudge {
namespace {

namespace fs = std::filesystem;

std::optional<Toolkit> toolkit_at(const fs::path& root) {
  std::error_code ignored;
  if (root.empty() || !fs::exists(root / "include/cuda_fp16.h", ignored)) return std::nullopt;
  for (const char* major : {"13", "12"}) {
    for (const char* folder : {"lib64", "lib", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu"}) {
      const fs::path nvrtc = root / folder / fmt::format("libnvrtc.so.{}", major);
      const fs::path linker = root / folder / fmt::format("libnvJitLink.so.{}", major);
      if (!fs::exists(nvrtc, ignored) || !fs::exists(linker, ignored)) continue;
      const fs::path include = fs::absolute(root / "include");
      return Toolkit{root, nvrtc, linker, {include, include / "cccl"}};
    }
  }
  return std::nullopt;
}

Toolkit find_toolkit() {
  if (const char* chosen = std::getenv("WARPJUDGE_TOOLKIT")) {
    if (auto found = toolkit_at(chosen)) return *found;
    throw Error(Verdict::judge_error,
                fmt::format("WARPJUDGE_TOOLKIT is {}, which holds no CUDA 12 or 13 toolkit with "
                            "NVRTC, nvJitLink and the runtime's headers",
                            chosen));
  }
  const char* home = std::getenv("CUDA_HOME");
  const std::string_view places[] = {build_toolkit(), home != nullptr ? home : "",
                                     "/usr/local/cuda", "/opt/cuda", "/usr"};
  for (const std::string_view place : places) {
    if (auto found = toolkit_at(place)) return *found;
  }
  throw Error(Verdict::judge_error,
              "no CUDA 12 or 13 toolkit was found. Run scripts/setup to fetch the parts needed, or "
              "set CUDA_HOME");
}

}  // namespace

const Toolkit& toolkit() {
  static const Toolkit found = find_toolkit();
  return found;
}

}  // namespace warpjudge
