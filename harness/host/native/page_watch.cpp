#include "harness/host/native/page_watch.hpp"

#include <unistd.h>

#include <algorithm>

namespace warpjudge {
namespace {

void join_runs(std::vector<native::Watched>& runs) {
  std::ranges::sort(runs, {}, &native::Watched::start);
  std::vector<native::Watched> joined;
  for (const native::Watched& run : runs) {
    if (!joined.empty() && run.start <= joined.back().end) {
      joined.back().end = std::max(joined.back().end, run.end);
    } else if (joined.size() < native::max_watched / 2) {
      joined.push_back(run);
    }
  }
  runs = std::move(joined);
}

}  // namespace

bool PageWatch::update(streams::Streams& streams) {
  const streams::Streams::Change change = streams.take_change();
  if (!change.is_whole && change.touches.empty()) return false;
  const std::vector<native::Watched> before = pages();
  if (change.is_whole) being_read_ = being_written_ = {};
  const std::uint64_t page = sysconf(_SC_PAGESIZE);
  for (const Touch& touch : change.touches) {
    const streams::Exposed* memory = streams.exposed_at(touch.start);
    if (memory == nullptr) continue;
    const Address limit = memory->start + memory->bytes;
    native::Watched run{touch.start / page * page,
                        round_up(std::min(touch.start + touch.bytes, limit), page),
                        !touch.is_write()};
    if (memory->kind == streams::Exposed::Kind::registered) {
      // Its first and last pages may hold anything else of the program's.
      run.start = std::max(run.start, round_up(memory->start, page));
      run.end = std::min(run.end, limit / page * page);
    }
    if (run.start < run.end) (run.is_readable ? being_read_ : being_written_).push_back(run);
  }
  join_runs(being_read_);
  join_runs(being_written_);
  return pages() != before;
}

std::vector<native::Watched> PageWatch::pages() const {
  std::vector<native::Watched> all = being_read_;
  all.insert(all.end(), being_written_.begin(), being_written_.end());
  return all;
}

}  // namespace warpjudge
