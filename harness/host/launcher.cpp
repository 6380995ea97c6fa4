#include "harness/host/launcher.hpp"

#include <fmt/format.h>

#include "harness/base/error.hpp"
#include "harness/compile/names.hpp"
#include "harness/host/calls.hpp"
#include "harness/ptx/parse.hpp"

namespace warpjudge {
namespace {

constexpr std::uint64_t bytes_per_work_unit = 128;

const CallTable& all_calls() {
  static const CallTable table = [] {
    CallTable calls = runtime_calls();
    calls.merge(library_calls());
    calls.merge(math_calls());
    return calls;
  }();
  return table;
}

/// Leaves NVRTC's own definitions of library functions undefined, so that they come to call().
ptx::Module parse_host_code(const std::string& text) {
  ptx::Module module = ptx::parse(text);
  for (ptx::Function& function : module.functions) {
    if (function.place.line == 0 && all_calls().contains(function.name))
      function.is_defined = false;
  }
  return module;
}

}  // namespace

Launcher::Launcher(const Program& program, Runtime& runtime, WorkMeter& meter)
    : runtime_(runtime),
      meter_(meter),
      module_(parse_host_code(program.host_ptx)),
      device_names_(program.device_names),
      thread_(module_, *this, meter) {}

void Launcher::run(const std::string& function, std::span<const std::uint64_t> arguments) {
  const ptx::Function* declared = module_.function(function);
  if (declared == nullptr || declared->parameters.size() != arguments.size()) {
    throw Error(Verdict::judge_error, fmt::format("{} is not the launcher expected", function));
  }
  std::vector<std::vector<std::byte>> bytes;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto all = std::as_bytes(arguments.subspan(i, 1));
    bytes.emplace_back(all.begin(), all.end()).resize(declared->parameters[i].bytes);
  }
  if (std::optional<Finding> finding = thread_.run(function, bytes)) {
    runtime_.halt(std::move(*finding));
  }
}

void Launcher::reset() {
  thread_.reset();
  state_ = {};
}

std::span<std::byte> Launcher::memory(Address address, std::uint64_t bytes) {
  const std::span<std::byte> there = thread_.memory_at(address);
  if (bytes <= there.size()) {
    // Otherwise an endless loop around a large memset would take hours to reach the time limit.
    meter_.used += bytes / bytes_per_work_unit;
    return there.first(bytes);
  }
  if (const Region* region = runtime_.region_at(address)) {
    runtime_.stop(Verdict::memory_error, "device_pointer_on_host",
                  fmt::format("{} is given {}, which is device memory", call_name_, region->name),
                  "Host code reaches device memory only through cudaMemcpy and cudaMemset.");
  } else {
    runtime_.stop(
        Verdict::memory_error, "out_of_bounds",
        fmt::format("{} covers {} bytes of host memory, but {} are there", call_name_, bytes,
                    there.empty() ? "none" : fmt::format("only {}", there.size())));
  }
  return {};
}

std::string Launcher::text_at(Address address) {
  const std::span<const std::byte> there = thread_.memory_at(address);
  const std::size_t length = std::ranges::find(there, std::byte{0}) - there.begin();
  if (memory(address, length + 1).empty()) return {};
  return {reinterpret_cast<const char*>(there.data()), length};
}

Address Launcher::intern(std::string_view text) {
  if (const auto found = state_.strings.find(text); found != state_.strings.end()) {
    return found->second;
  }
  const Address address = allocate(text.size() + 1);
  if (address != 0) std::memcpy(thread_.memory_at(address).data(), text.data(), text.size());
  return state_.strings[std::string(text)] = address;
}

Address Launcher::allocate(std::uint64_t bytes) {
  const std::optional<Address> address =
      thread_.allocate(bytes, fmt::format("the host memory from line {}", call_line_));
  if (!address) {
    runtime_.stop(
        Verdict::memory_limit, "memory_limit",
        fmt::format("host code asks for {} bytes, which is more than it has left", bytes));
  }
  return address.value_or(0);
}

std::string Launcher::device_name(Address address) const {
  const auto found = device_names_.find(std::string(thread_.symbol_at(address)));
  return found == device_names_.end() ? "" : found->second;
}

bool Launcher::call(const HostCall& call) {
  call_name_ = without_host_prefix(call.function);
  call_line_ = call.place.line;
  runtime_.enter(call_name_, {call.place.file, call.place.line});
  if (const auto row = all_calls().find(call_name_); row != all_calls().end()) {
    row->second(*this, call);
  } else {
    runtime_.stop(Verdict::unsupported, "unsupported_call",
                  fmt::format("host code calls {}, which the judge does not provide",
                              short_name(call_name_)));
  }
  return !runtime_.has_stopped();
}

bool Launcher::print(std::string_view text) {
  runtime_.print(text);
  return !runtime_.has_stopped();
}

bool Launcher::read_foreign(Address address, std::span<std::byte> bytes) {
  const std::span<const std::byte> there = runtime_.readable_at(address);
  if (there.size() < bytes.size()) return false;
  std::copy_n(there.begin(), bytes.size(), bytes.begin());
  return true;
}

std::string Launcher::device_buffer_at(Address address) {
  const Region* region = runtime_.region_at(address);
  return region == nullptr ? "" : region->name;
}

}  // namespace warpjudge
