// The bits that all data is made from. The host and the GPU compile this same file.
#pragma once

#include "tolerance.cuh"

namespace warpjudge {

/// Where an element's own stream of numbers starts.
WARPJUDGE_BOTH inline unsigned long long stream_of(unsigned long long key,
                                                   unsigned long long element) {
  return key + element * 0xd1342543de82ef95;
}

/// The bits of a stream's next double, which is uniform in [1, 2).
WARPJUDGE_BOTH inline unsigned long long next_bits(unsigned long long& state) {
  unsigned long long bits = state += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93;
  bits = (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93;
  return 0x3ff0000000000000 | (bits >> 12);
}

}  // namespace warpjudge
