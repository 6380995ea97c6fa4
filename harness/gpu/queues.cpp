#include "harness/gpu/queues.hpp"

#include <algorithm>
#include <array>
#include <optional>

namespace warpjudge::gpu {

std::vector<Booking> book_queues(std::span<const Task> tasks) {
  std::vector<Booking> bookings(tasks.size() + 1);
  std::vector<std::vector<std::size_t>> queues;
  // For each queue, one more than the last task in each other that it has waited for.
  std::array<std::array<std::size_t, max_queues>, max_queues> passed{};
  for (std::size_t task = 0; task <= tasks.size(); ++task) {
    const bool is_end = task == tasks.size();
    const auto must_follow = [&](std::size_t earlier) {
      return is_end || tasks[task].position.follows(tasks[earlier].position);
    };
    // Behind its own stream's work if it can be, since another's next may want that other queue.
    std::optional<std::size_t> chosen;
    for (std::size_t queue = queues.size(); queue-- > 0;) {
      const std::size_t last = queues[queue].back();
      if (!must_follow(last)) continue;
      chosen = queue;
      if (!is_end && tasks[last].position.stream == tasks[task].position.stream) break;
    }
    if (!chosen && queues.size() < max_queues) {
      chosen = queues.size();
      queues.emplace_back();
    }
    const std::size_t own = chosen ? *chosen : tasks[task].position.stream % max_queues;
    bookings[task].queue = own;
    for (std::size_t other = 0; other < queues.size(); ++other) {
      if (other == own) continue;
      const auto last = std::find_if(queues[other].rbegin(), queues[other].rend(), must_follow);
      if (last == queues[other].rend() || *last < passed[own][other]) continue;
      passed[own][other] = *last + 1;
      bookings[task].waits_for.push_back(*last);
      bookings[*last].is_awaited = true;
    }
    queues[own].push_back(task);
  }
  return bookings;
}

CUresult Queues::prepare(std::span<const Task> tasks) {
  std::size_t events = 0;
  CUresult status = CUDA_SUCCESS;
  for (const Booking& booking : book_queues(tasks)) {
    if (status == CUDA_SUCCESS && booking.queue > side_streams_.size())
      status = driver().cuStreamCreate(side_streams_.emplace_back().out(), CU_STREAM_NON_BLOCKING);
    if (status == CUDA_SUCCESS && booking.is_awaited && ++events > events_.size())
      status = driver().cuEventCreate(events_.emplace_back().out(), CU_EVENT_DISABLE_TIMING);
  }
  return status;
}

CUresult Queues::run(std::span<const Task> tasks, CUevent start, CUevent end) {
  const std::vector<Booking> bookings = book_queues(tasks);
  std::vector<CUevent> ends(bookings.size());
  std::size_t queues_used = 1;
  std::size_t events_used = 0;
  CUresult status = driver().cuEventRecord(start, nullptr);
  const auto then = [&](const auto& call, auto... arguments) {
    if (status == CUDA_SUCCESS) status = call(arguments...);
  };
  for (std::size_t task = 0; task < bookings.size(); ++task) {
    const Booking& booking = bookings[task];
    CUstream stream = booking.queue == 0 ? nullptr : side_streams_.at(booking.queue - 1).get();
    if (booking.queue == queues_used) {
      then(driver().cuStreamWaitEvent, stream, start, 0U);
      ++queues_used;
    }
    for (const std::size_t earlier : booking.waits_for)
      then(driver().cuStreamWaitEvent, stream, ends[earlier], 0U);
    if (task < tasks.size()) then(tasks[task].operation, stream);
    if (!booking.is_awaited) continue;
    ends[task] = events_.at(events_used++).get();
    then(driver().cuEventRecord, ends[task], stream);
  }
  then(driver().cuEventRecord, end, CUstream{});
  return status;
}

}  // namespace warpjudge::gpu
