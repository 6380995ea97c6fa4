#include "harness/problem/problem.hpp"

#include <algorithm>

namespace warpjudge {

bool Signature::has_reference() const {
  return !reference_file.empty() || std::ranges::all_of(arguments, [](const Argument& argument) {
    return !argument.is_written() || !argument.reference.empty();
  });
}

}  // namespace warpjudge
