#pragma once

#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "harness/device/device.hpp"
#include "harness/gpu/driver.hpp"

namespace warpjudge::gpu {

/// Hands one piece of work to the driver, in a stream.
using Operation = std::function<CUresult(CUstream)>;

struct Task {
  Operation operation;
  Position position;
};

/// As many as the driver has connections to a card. More streams than that share them anyway.
constexpr std::size_t max_queues = 8;

/// Where a task goes.
struct Booking {
  std::size_t queue = 0;
  /// Earlier tasks, in other queues.
  std::vector<std::size_t> waits_for;
  /// Something in another queue waits for it.
  bool is_awaited = false;
};

/// Spreads tasks over queues, so that each follows just those that it must, unless the queues run
/// out. A chain stays in the first queue, whichever streams it went through, and so pays for no
/// event. One more booking comes last, for the end, which follows them all in the first queue.
std::vector<Booking> book_queues(std::span<const Task> tasks);

/// The streams that timed work runs in. The first is the null stream.
class Queues {
 public:
  /// Makes what the tasks need, which could wait if it were done behind the gate.
  CUresult prepare(std::span<const Task> tasks);
  /// No task starts before `start`, and all end before `end`. Both are in the null stream.
  CUresult run(std::span<const Task> tasks, CUevent start, CUevent end);

 private:
  std::deque<OwnedStream> side_streams_;
  std::deque<OwnedEvent> events_;
};

}  // namespace warpjudge::gpu
