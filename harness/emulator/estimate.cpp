// The emulator between begin_timing and end_timing. performance/ has the estimate itself.

#include <algorithm>

#include "harness/emulator/emulated_device.hpp"
#include "harness/emulator/performance/estimator.hpp"

namespace warpjudge::emulator {

void EmulatedDevice::begin_timing() { estimator_ = std::make_unique<Estimator>(profile_); }

double EmulatedDevice::end_timing() {
  const std::unique_ptr<Estimator> estimator = std::move(estimator_);
  if (!estimator) return 0;
  if (!has_faulted_) absorb({.findings = estimator->advice()});
  return estimator->microseconds();
}

BlockRecord EmulatedDevice::run_timed(const Grid& grid, const Launch& launch) {
  const std::vector<KernelResources>& kernels = module_at(launch.module).resources;
  const auto kernel = std::ranges::find(kernels, launch.kernel, &KernelResources::name);
  return estimator_->launch(grid, kernel == kernels.end() ? KernelResources{} : *kernel,
                            work_left());
}

}  // namespace warpjudge::emulator
