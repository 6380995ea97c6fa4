#include <algorithm>
#include <cmath>
#include <filesystem>

#include "harness/base/error.hpp"
#include "harness/base/strings.hpp"
#include "harness/base/system/free_memory.hpp"
#include "harness/cli/batch/batch.hpp"
#include "harness/emulator/scheduler.hpp"
#include "harness/gpu/gpu.hpp"
#include "harness/sandbox/forked.hpp"

namespace warpjudge {
namespace {

namespace fs = std::filesystem;

/// The largest bundled benchmark takes the emulator most of this.
constexpr double bytes_a_job = 1.5 * (1 << 30);

double cores_in(std::string_view quota, std::string_view period) {
  return std::isfinite(limit_in(period)) ? std::ceil(limit_in(quota) / limit_in(period)) : INFINITY;
}

/// In either version's files.
double room_in_group(const fs::path& group) {
  const std::string share = kernel_file(group / "cpu.max");
  const std::vector<std::string_view> words = split(share, ' ');
  return std::min({limit_in(kernel_file(group / "memory.max")) / bytes_a_job,
                   limit_in(kernel_file(group / "memory.limit_in_bytes")) / bytes_a_job,
                   words.size() == 2 ? cores_in(words[0], words[1]) : INFINITY,
                   cores_in(kernel_file(group / "cpu.cfs_quota_us"),
                            kernel_file(group / "cpu.cfs_period_us"))});
}

/// "shared", "exclusive", or empty where no GPU would be used. A process that has started the
/// driver cannot fork a working judge, so a copy asks.
std::string gpu_mode(const DeviceOptions& device) {
  if (device.kind == DeviceOptions::Kind::emulator) return {};
  try {
    return Forked([&]() -> std::string {
             if (static_cast<std::size_t>(device.gpu_index) >= list_gpus().size()) return {};
             return is_exclusive(device.gpu_index) ? "exclusive" : "shared";
           })
        .result();
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

unsigned room_for_jobs(unsigned cores, const std::string& root) {
  const std::string memory = kernel_file(root + "/proc/meminfo");
  double room = std::min<double>(
      cores, 1024 * limit_in(between(memory, "MemAvailable:", "kB")) / bytes_a_job);
  for (const fs::path& group : control_groups(root)) room = std::min(room, room_in_group(group));
  return std::max(1U, static_cast<unsigned>(room));
}

unsigned jobs_at_once(std::optional<unsigned> asked, const DeviceOptions& device) {
  const unsigned room = room_for_jobs(emulator::usable_cores());
  const std::string mode = gpu_mode(device);
  if (mode == "exclusive") return 1;
  return std::min(room, asked.value_or(mode.empty() ? room : 1));
}

}  // namespace warpjudge
