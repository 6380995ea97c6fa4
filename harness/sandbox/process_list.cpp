#include "harness/sandbox/process_list.hpp"

#include <fcntl.h>

#include <filesystem>

#include "harness/base/strings.hpp"
#include "harness/sandbox/memory_file.hpp"

namespace warpjudge {

std::vector<ProcessStatus> running_processes() {
  namespace fs = std::filesystem;
  std::vector<ProcessStatus> all;
  std::error_code error;
  for (const fs::path& folder : fs::directory_iterator("/proc", error)) {
    const std::optional<pid_t> id = parse_number<pid_t>(folder.filename().native());
    if (!id) continue;
    const std::string text =
        read_start(FileDescriptor(open((folder / "stat").c_str(), O_RDONLY | O_CLOEXEC)), 1024);
    // The fields are numbered as in proc(5). The second is a name that may hold anything.
    const std::size_t name_start = text.find('(') + 1;
    const std::size_t name_end = text.rfind(')');
    if (name_end == std::string::npos) continue;
    const std::vector<std::string_view> fields =
        split(std::string_view(text).substr(name_end), ' ');
    if (fields.size() < 24 || fields[1] == "Z") continue;
    const auto field = [&](int number) {
      return parse_number<long>(fields[number - 2]).value_or(0);
    };
    const auto ticks = static_cast<double>(field(14) + field(15) + field(16) + field(17));
    all.push_back({*id,
                   static_cast<pid_t>(field(4)),
                   static_cast<pid_t>(field(5)),
                   text.substr(name_start, name_end - name_start),
                   {ticks / static_cast<double>(sysconf(_SC_CLK_TCK)),
                    static_cast<std::uint64_t>(field(24) * sysconf(_SC_PAGESIZE))}});
  }
  return all;
}

}  // namespace warpjudge
