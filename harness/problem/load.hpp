#pragma once

#include <string>
#include <vector>

#include "harness/problem/problem.hpp"

namespace warpjudge {

/// Reads a problem in the short or the full form. Throws invalid_problem, naming the place.
Problem load_problem(const std::string& path);

/// A problem's name and aliases, without the work of reading its cases. Throws invalid_problem.
std::vector<std::string> load_problem_names(const std::string& path);

}  // namespace warpjudge
