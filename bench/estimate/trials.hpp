#pragma once

#include <string>
#include <vector>

#include "harness/device/device.hpp"

namespace warpjudge::bench {

/// One line of a set's list: a launch of one of its kernels on three buffers of m × n floats.
struct Trial {
  std::string kernel;
  int m = 0;
  int n = 0;
  Dim3 grid;
  Dim3 block;

  std::string label() const;
};

/// The kernels of SET.cu, and the launches that SET.txt lists.
struct TrialSet {
  TrialSet(const std::string& name, const Card& card);

  Image image;
  std::vector<Trial> trials;
};

/// The median of several timed runs, in microseconds.
double measure(Device& gpu, ModuleId module, const Trial& trial);

/// As the judge does it, on buffers that repeat one small tile.
double estimate(Device& emulator, ModuleId module, const Trial& trial);

}  // namespace warpjudge::bench
