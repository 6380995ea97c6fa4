#include "harness/base/scratch_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "harness/base/error.hpp"

namespace warpjudge {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view prefix = "warpjudge-scratch-";

std::string temporary_files() {
  const char* chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

FileDescriptor open_folder(const std::string& path) {
  return FileDescriptor(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

}  // namespace

ScratchFolder::ScratchFolder() {
  // Another runner's sweep can take a folder before it is locked.
  do {
    path_ = fs::absolute(temporary_files() + "/" + std::string(prefix) + "XXXXXX");
    if (mkdtemp(path_.data()) == nullptr) throw system_failure("cannot write " + path_);
    folder_ = open_folder(path_);
    flock(folder_.get(), LOCK_SH);
  } while (access(path_.c_str(), F_OK) != 0 && errno == ENOENT);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string ScratchFolder::write(std::string_view name, std::string_view bytes) const {
  const fs::path file = fs::path(path_) / name;
  std::error_code error;
  fs::create_directories(file.parent_path(), error);
  errno = error.value();
  if (error || !(std::ofstream(file, std::ios::binary) << bytes << std::flush)) {
    throw system_failure("cannot write " + file.string());
  }
  return file;
}

void ScratchFolder::sweep() {
  std::error_code error;
  for (fs::directory_iterator entry(temporary_files(), error); !error && entry != end(entry);
       entry.increment(error)) {
    if (!entry->path().filename().string().starts_with(prefix)) continue;
    const FileDescriptor folder = open_folder(entry->path());
    struct stat status {};
    if (fstat(folder.get(), &status) != 0 || status.st_uid != geteuid()) continue;
    std::error_code ignored;
    if (flock(folder.get(), LOCK_EX | LOCK_NB) == 0) fs::remove_all(entry->path(), ignored);
  }
}

}  // namespace warpjudge
