#pragma once

#include <string>
#include <vector>

namespace warpjudge {

/// The problem files in `folder` alone.
std::vector<std::string> own_problem_files(const std::string& folder);

/// The problem files in `folder`, which may be empty, then the bundled ones that they do not hide.
std::vector<std::string> problem_files(const std::string& folder);

/// The file that --problem means: a path, or a name or alias among problem_files(). Throws
/// invalid_request, with the nearest names, if there is none.
std::string find_problem(const std::string& name_or_path, const std::string& folder);

/// Where a problem's examples are: submissions/NAME beside its folder, if that is named `problems`,
/// and otherwise beside its file.
std::string examples_folder(const std::string& problem_path, const std::string& name);

}  // namespace warpjudge
