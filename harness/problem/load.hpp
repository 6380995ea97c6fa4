#pragma once

#include <string>

#include "harness/problem/problem.hpp"

namespace warpjudge {

/// Reads a problem in the short or the full form. Throws invalid_problem, naming the place.
Problem load_problem(const std::string& path);

}  // namespace warpjudge
