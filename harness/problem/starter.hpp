#pragma once

#include <string>

#include "harness/problem/problem.hpp"

namespace warpjudge {

/// A .cu file to fill in: an empty kernel, and a launcher with the signature that calls it.
std::string starter_source(const Problem& problem, const Signature& signature);

/// The JSON of a small, complete problem to edit. Throws invalid_request unless the name is made of
/// letters, digits, '-' and '_'.
std::string new_problem_text(const std::string& name);

}  // namespace warpjudge
