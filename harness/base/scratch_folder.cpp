#include "harness/base/scratch_folder.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "harness/base/error.hpp"

namespace warpjudge {
namespace {

namespace fs = std::filesystem;

Error cannot_write(const std::string& path) {
  return {Verdict::judge_error, fmt::format("cannot write {}: {}", path, std::strerror(errno))};
}

}  // namespace

ScratchFolder::ScratchFolder() : path_(fs::temp_directory_path() / "warpjudge-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw cannot_write(path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string ScratchFolder::write(std::string_view name, std::string_view bytes) const {
  const fs::path file = fs::path(path_) / name;
  fs::create_directories(file.parent_path());
  std::ofstream stream(file, std::ios::binary);
  if (!(stream << bytes << std::flush)) throw cannot_write(file);
  return file;
}

}  // namespace warpjudge
