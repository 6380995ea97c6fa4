#include "tests/support/files.hpp"

#include "harness/base/installation.hpp"

namespace warpjudge::testing {

std::string test_path(std::string_view name) { return data_path("tests/") + std::string(name); }

}  // namespace warpjudge::testing
