#pragma once

#include <string>
#include <string_view>

#include "harness/base/scratch_folder.hpp"

namespace warpjudge::testing {

using warpjudge::ScratchFolder;

/// The path of a file under tests/.
std::string test_path(std::string_view name);

}  // namespace warpjudge::testing
