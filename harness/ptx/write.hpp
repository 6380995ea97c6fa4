#pragma once

#include <set>
#include <string>

#include "harness/ptx/module.hpp"

namespace warpjudge::ptx {

/// The roots, and the names of all the functions and variables that they reach.
std::set<std::string> reachable(const Module& module, const std::set<std::string>& roots);

/// PTX text that assembles to the module with only the named functions and variables. Line
/// information is kept.
std::string write(const Module& module, const std::set<std::string>& kept);

}  // namespace warpjudge::ptx
