#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "harness/base/error.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/flags.hpp"
#include "harness/cli/output.hpp"
#include "harness/judge/grade.hpp"
#include "harness/report/json.hpp"
#include "harness/report/text.hpp"

namespace warpjudge {
namespace {

namespace fs = std::filesystem;

constexpr const char* footer =
    "Other commands, each with its own --help:\n"
    "  runner compile SUBMISSION   diagnostics, registers, shared memory and PTX\n"
    "  runner problem COMMAND      list, show, starter, new or check\n"
    "  runner doctor               what works on this machine, and how to mend the rest\n"
    "\n"
    "Exit codes: 0 accepted; 1 the submission failed; 2 a bad request or problem;\n"
    "3 the judge or the machine failed; 4 unsupported on this device.";

bool is_program(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path / "Makefile", ignored) || fs::exists(path / "makefile", ignored);
}

/// Adds a file or a program as it is, and the submissions in any other folder by name.
void collect(const fs::path& path, std::vector<std::string>& submissions) {
  std::error_code error;
  if (!fs::is_directory(path, error) || is_program(path)) return submissions.push_back(path);
  std::vector<fs::directory_entry> entries(fs::directory_iterator(path, error), {});
  if (error) {
    throw Error(Verdict::invalid_request,
                fmt::format("cannot read {}: {}", path.string(), error.message()));
  }
  std::sort(entries.begin(), entries.end());
  for (const fs::directory_entry& entry : entries) {
    const bool is_wanted =
        entry.is_directory(error) ? !entry.is_symlink(error) : is_submission_name(entry.path());
    if (is_wanted && !entry.path().filename().string().starts_with('.'))
      collect(entry, submissions);
  }
}

Report grade_one(const std::string& path, const Options& options) {
  if (!is_program(path)) return grade_file(path, options);
  return {.verdict = Verdict::unsupported,
          .summary = fmt::format("{} has a Makefile, and whole programs cannot be built here. Give "
                                 "the .cu file that holds the kernel or launcher",
                                 path),
          .submission = path};
}

}  // namespace

int grade_command(const Arguments& arguments) {
  Parser parser("runner", "Grades CUDA kernels, on a GPU or without one.", footer);
  std::vector<std::string> paths;
  parser.add("submissions", paths, "PATH", ".cu files, folders of them, or - for standard input");
  GradeFlags flags(parser);
  Destination destination(parser);
  parser.parse(arguments);
  const Options options = flags.read();
  if (paths.empty()) {
    throw Error(Verdict::invalid_request,
                "give a submission, as in `runner submit.cu`. See runner --help");
  }

  std::vector<std::string> submissions;
  for (const std::string& path : paths) {
    const std::size_t before = submissions.size();
    collect(path, submissions);
    if (submissions.size() == before) {
      throw Error(Verdict::invalid_request, fmt::format("{} holds no .cu or .cpp file", path));
    }
  }
  std::vector<std::string> inputs = submissions;
  inputs.insert(inputs.end(), {options.problem, options.input, options.device.card_profile});
  destination.open(inputs);

  // A folder gives lines however few files it holds, so that its reader has one layout to expect.
  const bool is_batch = submissions != paths || paths.size() > 1;
  int highest = 0;
  for (const std::string& path : submissions) {
    const Report report = grade_one(path, options);
    highest = std::max(highest, exit_code(report.verdict));
    if (destination.is_json()) {
      destination.write(write_json(report, is_batch));
    } else {
      const std::string text = write_text(report, destination.has_colour());
      destination.write(is_batch ? fmt::format("== {}\n{}\n", printable(path), text) : text);
    }
  }
  return highest;
}

}  // namespace warpjudge
