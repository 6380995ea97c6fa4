#pragma once

// Fills the file behind one of the emulator's large buffers, with the bits that the judge's kernels
// would give it. That takes a fifth of their time, and spares a page fault for each 4 KiB.

#include <cstdint>

#include "harness/base/system/file_descriptor.hpp"
#include "harness/problem/problem.hpp"

namespace warpjudge {

bool can_generate_on_host(const Data& data, NumberType type);

// These two return false if the file would not take it all.

bool generate_on_host(const FileDescriptor& file, const Data& data, NumberType type,
                      std::uint64_t count, std::uint64_t key);
bool fill_on_host(const FileDescriptor& file, std::uint8_t value, std::uint64_t bytes);

}  // namespace warpjudge
