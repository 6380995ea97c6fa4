#include "tests/support/files.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "harness/base/installation.hpp"

namespace warpjudge::testing {

namespace fs = std::filesystem;

std::string test_path(std::string_view name) { return fs::path(data_path("tests")) / name; }

ScratchFolder::ScratchFolder() : path_(fs::temp_directory_path() / "warpjudge-test-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string ScratchFolder::write(std::string_view name, std::string_view bytes) const {
  const fs::path file = fs::path(path_) / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

}  // namespace warpjudge::testing
