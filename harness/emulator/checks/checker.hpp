#pragma once

#include <memory>

#include "harness/emulator/checks/shadow.hpp"

namespace warpjudge::emulator {

/// An observer that adds races and warnings to each block's record. It serves one attempt at one
/// launch, and must be given its blocks with rising serial numbers.
std::unique_ptr<Observer> make_checker(const Grid& grid, Shadow& shadow);

}  // namespace warpjudge::emulator
