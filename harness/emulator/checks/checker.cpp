// Tells the checks of both spaces what orders accesses.

#include "harness/emulator/checks/checker.hpp"

#include "harness/emulator/checks/global_check.hpp"
#include "harness/emulator/checks/shared_check.hpp"

namespace warpjudge::emulator {
namespace {

class Checker final : public Observer {
 public:
  Checker(const Grid& grid, Shadow& shadow)
      : shared_(grid, reporter_), global_(shadow, reporter_) {}

  void begin_block(Block& block) override {
    shared_.begin_block();
    global_.begin_block(block);
  }

  void access(const Access& access) override {
    if (is_strong(access.instruction.memory.role)) synchronise(access);
    if (access.region->space == Space::shared) {
      shared_.access(access, global_.has_acquired(access.warp.index));
    } else if (access.region->space == Space::global) {
      global_.access(access);
    }
  }

  void barrier(Block& block, const BarrierEvent& event) override {
    reporter_.check_barrier(block, event);
    global_.hand_on(event);
    if (event.is_for_whole_block) {
      shared_.order_all();
      global_.timeline.order_all();
      return;
    }
    for (const unsigned warp : each(event.waiting)) {
      shared_.timeline.order_before(warp);
      global_.timeline.order_before(warp);
    }
  }

  void approach(const Warp& warp, const Instruction& instruction, Mask lanes) override {
    reporter_.check_mask(warp, instruction, lanes);
  }

  void converge(const Warp& warp) override {
    shared_.timeline.order_within(warp.index);
    global_.timeline.order_within(warp.index);
  }

  void fence(const Warp& warp, Scope scope) override {
    shared_.timeline.release();
    global_.timeline.release();
    if (scope == Scope::device) global_.fence(*warp.block);
  }

 private:
  void synchronise(const Access& access) {
    const MemoryUse& use = access.instruction.memory;
    const Warp& warp = access.warp;
    const bool is_global = access.region->space == Space::global;
    if (use.releases != Scope::none) fence(warp, use.releases);
    if (is_write(use.role)) {
      // No fence is needed to keep a read, whose value has come, before a later signal; nor
      // between accesses to shared memory, which serves them in order.
      if (is_global) global_.publish_reads(*warp.block);
      if (!is_global && (use.role == Role::signal || use.role == Role::strong_write))
        shared_.timeline.release();
    }
    if (!use.acquires) return;
    shared_.timeline.acquire(warp.index);
    if (use.role != Role::strong_read || reads_one_place(access))
      shared_.timeline.confirm(warp.index);
    global_.timeline.acquire(warp.index);
    global_.acquire(warp.index);
  }

  Reporter reporter_;
  SharedCheck shared_;
  GlobalCheck global_;
};

}  // namespace

std::unique_ptr<Observer> make_checker(const Grid& grid, Shadow& shadow) {
  return std::make_unique<Checker>(grid, shadow);
}

}  // namespace warpjudge::emulator
