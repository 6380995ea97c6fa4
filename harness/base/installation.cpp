#include "harness/base/installation.hpp"

#include <filesystem>

namespace warpjudge {
namespace {

const std::filesystem::path& executable() {
  static const auto path = std::filesystem::read_symlink("/proc/self/exe");
  return path;
}

}  // namespace

std::string_view version() { return WARPJUDGE_VERSION; }

std::string runner_path() {
  // Tests and benchmarks link the library and sit beside the real binary.
  const auto beside = executable().parent_path() / "runner";
  return std::filesystem::exists(beside) ? beside : executable();
}

std::string data_path(std::string_view name) { return executable().parent_path() / "share" / name; }

std::string_view build_toolkit() { return WARPJUDGE_TOOLKIT; }

}  // namespace warpjudge
