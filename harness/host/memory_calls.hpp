#pragma once

#include "harness/host/calls.hpp"

namespace warpjudge {

/// The runtime's calls that allocate, free, copy and set memory.
CallTable memory_calls();

/// Refuses a stream that is neither a default one nor live.
CudaError check_stream(Launcher& host, std::uint64_t stream);

}  // namespace warpjudge
