#include "harness/emulator/host_thread.hpp"

#include <algorithm>
#include <unordered_set>

#include "harness/base/limits.hpp"
#include "harness/emulator/execute/access.hpp"
#include "harness/emulator/execute/wording.hpp"
#include "harness/emulator/loaded_module.hpp"

namespace warpjudge {

using namespace emulator;

class HostThread::Implementation final : public Observer {
 public:
  Implementation(const ptx::Module& source, HostEnvironment& environment, WorkMeter& meter)
      : environment(environment),
        meter(meter),
        memory(first_address, room_for(source)),
        module(source, memory) {}

  /// The module's variables have limits of their own, which the judge has checked.
  static std::uint64_t room_for(const ptx::Module& source) {
    std::uint64_t bytes = limits::host_memory_bytes;
    for (const ptx::Variable& variable : source.variables) bytes += variable.bytes;
    return std::min(bytes, 64 * limits::host_memory_bytes);
  }

  void access(const Access& access) override {
    if (access.region->space != Space::global) return;
    const MemoryUse& use = access.instruction.memory;
    environment.use(access.region->address + access.offsets[0], use.bytes, is_write(use.role),
                    place_of(access.warp, 0, access.instruction));
  }

  std::optional<Finding> run_to_end(Block& block) {
    for (std::uint64_t charged = 0;;) {
      const Block::Progress progress = block.run();
      meter.used += block.record.work - std::exchange(charged, block.record.work);
      if (progress == Block::Progress::faulted) return block.record.fault;
      if (meter.used > meter.limit && !meter.begin_forecast()) return out_of_time(block);
      // Host code is interpreted beside a GPU too.
      const double own_seconds = static_cast<double>(charged) / WorkMeter::units_per_second;
      if (meter.is_forecasting && own_seconds > meter.gpu_seconds) return out_of_time(block);
      if (progress == Block::Progress::finished) return std::nullopt;
    }
  }

  HostEnvironment& environment;
  WorkMeter& meter;
  Memory memory;
  LoadedModule module;
  std::unordered_set<Address> heap;
  /// The thread whose stack the environment may ask about.
  Warp* running = nullptr;
};

HostThread::HostThread(const ptx::Module& module, HostEnvironment& environment, WorkMeter& meter)
    : implementation_(std::make_unique<Implementation>(module, environment, meter)) {}

HostThread::~HostThread() = default;

std::optional<Finding> HostThread::run(const std::string& function,
                                       std::span<const std::vector<std::byte>> arguments) {
  Implementation& self = *implementation_;
  const Code& program = self.module.program(function);
  Grid grid(program, self.memory, {});
  grid.start_time = self.meter.used;
  grid.host = &self.environment;
  Block block(grid, self.environment.watches_memory() ? &self : nullptr);
  block.start(0);
  Warp& warp = block.warps.front();
  const std::vector<Field>& parameters = program.root().parameters;
  for (std::size_t i = 0; i < std::min(parameters.size(), arguments.size()); ++i) {
    const std::size_t bytes = std::min<std::size_t>(parameters[i].bytes, arguments[i].size());
    std::copy_n(arguments[i].begin(), bytes, warp.stack.begin() + parameters[i].offset);
  }

  struct Restore {
    Warp*& running;
    Warp* outer;
    ~Restore() { running = outer; }
  } const restore{self.running, std::exchange(self.running, &warp)};
  return self.run_to_end(block);
}

void HostThread::reset() {
  for (const Address address : std::exchange(implementation_->heap, {}))
    implementation_->memory.release(address);
  implementation_->module.reset();
}

std::optional<Address> HostThread::allocate(std::uint64_t bytes, const std::string& name) {
  const Region* region = implementation_->memory.allocate({.name = name, .bytes = bytes});
  if (region == nullptr) return std::nullopt;
  implementation_->meter.used += cost::allocation(bytes);
  implementation_->heap.insert(region->address);
  return region->address;
}

bool HostThread::release(Address address) {
  return implementation_->heap.erase(address) > 0 && implementation_->memory.release(address);
}

std::span<std::byte> HostThread::memory_at(Address address) {
  Warp* running = implementation_->running;
  return running != nullptr ? bytes_at(*running, 0, address)
                            : implementation_->memory.bytes_at(address);
}

std::string_view HostThread::symbol_at(Address address) const {
  return implementation_->module.name_at(address);
}

}  // namespace warpjudge
