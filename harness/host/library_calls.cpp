// The calls that include/warpjudge/c_library.cuh declares.

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>

#include "harness/host/bad_free.hpp"
#include "harness/host/launcher.hpp"

namespace warpjudge {
namespace {

Address allocate(Launcher& host, std::uint64_t bytes) { return host.allocate_heap(bytes); }

Address allocate_array(Launcher& host, std::uint64_t count, std::uint64_t size) {
  std::uint64_t bytes = 0;
  return __builtin_mul_overflow(count, size, &bytes) ? 0 : host.allocate_heap(bytes);
}

void release(Launcher& host, Address address) {
  if (address == 0 || refuse_host_free(host, address) || host.thread().release(address)) return;
  host.runtime().stop(Verdict::memory_error, FindingKind::invalid_free,
                      "host code frees memory that is not from malloc or new, or is already freed");
}

Address move(Launcher& host, Address to, Address from, std::uint64_t bytes) {
  std::span<const std::byte> source = host.runtime().readable_at(from);
  if (source.size() < bytes) source = host.use_memory(from, bytes, false);
  const std::span<std::byte> target = host.use_memory(to, bytes, true);
  if (!source.empty() && !target.empty()) std::memmove(target.data(), source.data(), bytes);
  return to;
}

Address reallocate(Launcher& host, Address old, std::uint64_t bytes) {
  const Address address = host.allocate_heap(bytes);
  move(host, address, old, std::min<std::uint64_t>(bytes, host.thread().memory_at(old).size()));
  release(host, old);
  return address;
}

Address set_bytes(Launcher& host, Address to, std::byte value, std::uint64_t bytes) {
  const std::span<std::byte> there = host.use_memory(to, bytes, true);
  if (!there.empty()) std::memset(there.data(), std::to_integer<int>(value), there.size());
  return to;
}

int compare(Launcher& host, Address left, Address right, std::uint64_t bytes) {
  const std::span<const std::byte> first = host.use_memory(left, bytes, false);
  const std::span<const std::byte> second = host.use_memory(right, bytes, false);
  return first.empty() || second.empty() ? 0 : std::memcmp(first.data(), second.data(), bytes);
}

std::uint64_t text_length(Launcher& host, Address text) { return host.text_at(text).size(); }
int compare_texts(Launcher& host, Address left, Address right) {
  return host.text_at(left).compare(host.text_at(right));
}
long text_to_integer(Launcher& host, Address text) {
  return std::strtol(host.text_at(text).c_str(), nullptr, 10);
}
double text_to_double(Launcher& host, Address text) {
  return std::strtod(host.text_at(text).c_str(), nullptr);
}

void exit_process(Launcher& host, int status) {
  host.runtime().stop(Verdict::runtime_error, FindingKind::exit,
                      fmt::format("host code calls exit({}) instead of returning", status));
}

void abort_process(Launcher& host) {
  host.runtime().stop(Verdict::runtime_error, FindingKind::exit, "host code calls abort");
}

void seed_random(Launcher& host, unsigned seed) { host.state().random_seed = seed; }
int next_random(Launcher& host) { return rand_r(&host.state().random_seed); }

/// Clocks stand still, for the same reason as cudaEventElapsedTime.
std::int64_t now_in_seconds(Launcher& host, Address result) {
  if (result != 0) host.store(result, std::int64_t{0});
  return 0;
}
int time_of_day(Launcher& host, Address result) {
  host.runtime().report(host.streams().read_clock(host.runtime().place()));
  set_bytes(host, result, std::byte{0}, 2 * sizeof(std::int64_t));
  return 0;
}

}  // namespace

CallTable<Launcher> library_calls() {
  return {
      {"malloc", handle(allocate)},
      {"calloc", handle(allocate_array)},
      {"realloc", handle(reallocate)},
      {"free", handle(release)},
      {"memcpy", handle(move)},
      {"memmove", handle(move)},
      {"memset", handle(set_bytes)},
      {"memcmp", handle(compare)},
      {"strlen", handle(text_length)},
      {"strcmp", handle(compare_texts)},
      {"atoi", handle(text_to_integer)},
      {"atol", handle(text_to_integer)},
      {"atof", handle(text_to_double)},
      {"exit", handle(exit_process)},
      {"abort", handle(abort_process)},
      {"srand", handle(seed_random)},
      {"rand", handle(next_random)},
      {"time", handle(now_in_seconds)},
      {"gettimeofday", handle(time_of_day)},
  };
}

}  // namespace warpjudge
