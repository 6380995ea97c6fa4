#pragma once

#include "harness/device/card_profile.hpp"
#include "harness/device/device.hpp"

namespace warpjudge {

/// Times the micro-benchmarks of kernels/profile.cu on a device. Throws judge_error if the device
/// lacks the memory, or its times make no sense.
CardProfile measure_card(Device& device);

}  // namespace warpjudge
