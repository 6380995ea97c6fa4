#pragma once

#include <string>
#include <vector>

#include "harness/base/finding.hpp"
#include "harness/compile/image.hpp"

namespace warpjudge {

struct Linked {
  Image image;
  std::vector<Finding> errors;
};

/// Assembles and links kernels with nvJitLink. The emulator needs this too: only it catches too
/// much shared memory, bad inline PTX and undefined functions, and counts registers.
Linked link_kernels(std::string ptx, int card_architecture);

/// Loads nvJitLink ahead of its first use.
void load_linker();

}  // namespace warpjudge
