#pragma once

#include <string>
#include <string_view>

namespace warpjudge {

std::string_view version();

/// The `runner` binary, which child processes are started from.
std::string runner_path();

/// A file or folder that ships with the binary, such as "problems" or "cards/h100.json".
std::string data_path(std::string_view name);

/// The CUDA Toolkit that this binary was built with. It need not exist on this machine.
std::string_view build_toolkit();

}  // namespace warpjudge
