#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/compile/compile.hpp"

namespace warpjudge {

/// The toolkit's nvcc, or an empty path if it has none.
std::string nvcc_path();

/// nvcc's errors for a source, which are none if it accepts it. Nothing if nvcc is missing or
/// cannot work here. What it builds is thrown away.
std::optional<std::vector<Finding>> ask_nvcc(const CompileRequest& request);

}  // namespace warpjudge
