#pragma once

#include <string>

#include "harness/problem/problem.hpp"

namespace warpjudge {

/// "const float* A, const float* B, float* C, int M, int N".
std::string parameter_list(const Signature& signature);

/// "solve(const float* A, const float* B, float* C, int M, int N)".
std::string prototype(const Signature& signature);

}  // namespace warpjudge
