// The calls that include/warpjudge/runtime.cuh declares. Trailing arguments that change nothing
// here, such as flags, are left out of a function's parameters.

#include <fmt/format.h>

#include "harness/device/occupancy.hpp"
#include "harness/host/calls.hpp"
#include "harness/host/memory_calls.hpp"

namespace warpjudge {
namespace {

constexpr CudaError success = CudaError::success;

CudaError nothing(Launcher&) { return success; }

// Errors and devices

CudaError synchronize(Launcher& host) {
  host.runtime().synchronize();
  return success;
}

CudaError get_last_error(Launcher& host) {
  return std::exchange(host.runtime().last_error, success);
}
CudaError peek_at_last_error(Launcher& host) { return host.runtime().last_error; }
Address get_error_name(Launcher& host, std::uint32_t code) { return host.intern(error_name(code)); }
Address get_error_string(Launcher& host, std::uint32_t code) {
  return host.intern(error_string(code));
}
Address device_name(Launcher& host) { return host.intern(host.runtime().card().name); }

CudaError set_device(Launcher& host, int device) {
  if (device == 0) return success;
  return host.runtime().refuse(
      {CudaError::invalid_device, "a submission sees one device, number 0"});
}

template <int value>
CudaError give(Launcher& host, Address result) {
  host.store(result, value);
  return success;
}

CudaError get_attribute(Launcher& host, Address result, int attribute, int device) {
  if (const CudaError error = set_device(host, device); error != success) return error;
  const Card& card = host.runtime().card();
  // By their numbers in cudaDeviceAttr.
  const std::map<int, std::int64_t> attributes{
      {1, max_threads_per_block},
      {2, max_block.x},
      {3, max_block.y},
      {4, max_block.z},
      {5, max_grid.x},
      {6, max_grid.y},
      {7, max_grid.z},
      {8, default_shared_bytes},
      {9, 64 << 10},   // constant memory
      {10, 32},        // warp size
      {12, 64 << 10},  // registers for one block
      {13, card.clock_mhz * 1000},
      {16, card.multiprocessors},
      {38, card.l2_bytes},
      {39, card.threads_per_multiprocessor},
      {41, 1},  // unified addressing
      {75, card.architecture / 10},
      {76, card.architecture % 10},
      {81, card.shared_bytes_per_multiprocessor},
      {82, card.registers_per_multiprocessor},
      {95, 0},  // cooperative launch
      {97, card.max_shared_bytes_per_block},
      {106, card.blocks_per_multiprocessor},
  };
  if (attributes.contains(attribute)) {
    host.store(result, static_cast<int>(attributes.at(attribute)));
  } else {
    host.runtime().stop(Verdict::unsupported, "unsupported_call",
                        fmt::format("the judge does not provide device attribute {}", attribute));
  }
  return success;
}

// Streams and events

CudaError create(Launcher& host, std::set<std::uint64_t>& live, Address result) {
  host.store(result, *live.insert(host.state().next_handle++).first);
  return success;
}

CudaError check_event(Launcher& host, std::uint64_t event) {
  if (host.state().events.contains(event)) return success;
  return host.runtime().refuse(
      {CudaError::invalid_resource_handle, "the event was never created, or is destroyed"});
}

CudaError create_stream(Launcher& host, Address result) {
  return create(host, host.state().streams, result);
}
CudaError destroy_stream(Launcher& host, std::uint64_t stream) {
  const CudaError error = check_stream(host, stream);
  host.state().streams.erase(stream);
  return error;
}
CudaError synchronize_stream(Launcher& host, std::uint64_t stream) {
  host.runtime().synchronize();
  return check_stream(host, stream);
}
CudaError create_event(Launcher& host, Address result) {
  return create(host, host.state().events, result);
}
CudaError destroy_event(Launcher& host, std::uint64_t event) {
  const CudaError error = check_event(host, event);
  host.state().events.erase(event);
  return error;
}
CudaError record_event(Launcher& host, std::uint64_t event, std::uint64_t stream) {
  const CudaError error = check_event(host, event);
  return error != success ? error : check_stream(host, stream);
}
CudaError wait_for_event(Launcher& host, std::uint64_t stream, std::uint64_t event) {
  return record_event(host, event, stream);
}
CudaError synchronize_event(Launcher& host, std::uint64_t event) {
  host.runtime().synchronize();
  return check_event(host, event);
}
/// Always zero, so that host code cannot tell a timed run from a checked one by its clock.
CudaError elapsed_time(Launcher& host, Address result, std::uint64_t start, std::uint64_t end) {
  host.store(result, 0.0F);
  const CudaError error = check_event(host, start);
  return error != success ? error : check_event(host, end);
}

// Kernels

Kernel* find_kernel(Launcher& host, Address function) {
  Kernel* kernel = host.runtime().kernel(host.device_name(function));
  if (kernel == nullptr) {
    host.runtime().refuse({CudaError::invalid_device_function,
                           "the function is not a kernel that was compiled for the device"});
  }
  return kernel;
}

bool holds_pinned_pointer(Launcher& host, std::span<const std::byte> parameters) {
  for (std::size_t at = 0; at + sizeof(Address) <= parameters.size(); at += sizeof(Address)) {
    Address word = 0;
    std::memcpy(&word, &parameters[at], sizeof word);
    for (const auto& [start, bytes] : host.state().pinned) {
      if (word - start < bytes) return true;
    }
  }
  return false;
}

CudaError launch(Launcher& host, const Kernel& kernel, const LaunchShape& shape,
                 std::span<const std::byte> parameters, std::uint64_t stream) {
  if (const CudaError error = check_stream(host, stream); error != success) return error;
  if (holds_pinned_pointer(host, parameters)) {
    host.runtime().stop(Verdict::unsupported, "unsupported_call",
                        "a kernel is given pinned host memory, which kernels cannot reach here",
                        "Copy it to memory from cudaMalloc.");
  }
  if (host.runtime().has_stopped()) return success;
  return host.runtime().launch(kernel, shape, {parameters.begin(), parameters.end()});
}

/// `kernel<<<…>>>(…)` compiles to this call, stores into the buffer, and launch_buffer.
Address get_parameter_buffer(Launcher& host, Address function, Dim3 grid, Dim3 block,
                             std::uint32_t shared_bytes) {
  host.runtime().rename_call("the launch");
  const Kernel* kernel = find_kernel(host, function);
  if (kernel == nullptr) return 0;
  const Address buffer = host.allocate(std::max(kernel->parameter_bytes(), 1U));
  host.state().pending_launches[buffer] = {kernel, {grid, block, shared_bytes}};
  return buffer;
}

CudaError launch_buffer(Launcher& host, Address buffer, std::uint64_t stream) {
  host.runtime().rename_call("the launch");
  const auto pending = host.state().pending_launches.extract(buffer);
  if (pending.empty()) return host.runtime().refuse({.reason = "it was never configured"});
  const auto& [kernel, shape] = pending.mapped();
  const CudaError error =
      launch(host, *kernel, shape, host.memory(buffer, kernel->parameter_bytes()), stream);
  host.thread().release(buffer);
  return error;
}

CudaError launch_kernel(Launcher& host, Address function, Dim3 grid, Dim3 block, Address arguments,
                        std::uint64_t shared_bytes, std::uint64_t stream) {
  const Kernel* kernel = find_kernel(host, function);
  if (kernel == nullptr) return host.runtime().last_error;
  std::vector<std::byte> parameters(kernel->parameter_bytes());
  for (const Kernel::Parameter& parameter : kernel->parameters) {
    Address value = 0;
    std::ranges::copy(host.memory(arguments, sizeof value), reinterpret_cast<std::byte*>(&value));
    std::ranges::copy(host.memory(value, parameter.bytes), parameters.begin() + parameter.offset);
    arguments += sizeof value;
  }
  return launch(host, *kernel, {grid, block, shared_bytes}, parameters, stream);
}

CudaError set_function_attribute(Launcher& host, Address function, int attribute, int value) {
  constexpr int max_dynamic_shared_memory_size = 8;
  Kernel* kernel = find_kernel(host, function);
  if (kernel == nullptr) return host.runtime().last_error;
  if (attribute != max_dynamic_shared_memory_size) return success;
  const std::int64_t most = std::int64_t{host.runtime().card().max_shared_bytes_per_block} -
                            kernel->resources.shared_bytes;
  if (value < 0 || value > most) {
    return host.runtime().refuse(
        {.reason = fmt::format("{} can have at most {} bytes of dynamic shared memory, not {}",
                               kernel->name, most, value)});
  }
  kernel->max_dynamic_shared_bytes = value;
  return success;
}

CudaError active_blocks(Launcher& host, Address result, Address function, int threads,
                        std::uint64_t shared_bytes) {
  const Kernel* kernel = find_kernel(host, function);
  if (kernel == nullptr) return host.runtime().last_error;
  if (threads <= 0) return host.runtime().refuse({.reason = "the block has no threads"});
  const Card& card = host.runtime().card();
  const bool fits =
      !check_launch(card, *kernel, {{}, {static_cast<std::uint32_t>(threads)}, shared_bytes});
  host.store(result, fits ? occupancy(card, kernel->resources, threads, shared_bytes).blocks() : 0);
  return success;
}

CudaError best_block_size(Launcher& host, Address grid, Address block, Address function,
                          std::uint64_t shared_bytes, std::uint32_t max_threads) {
  const Kernel* kernel = find_kernel(host, function);
  if (kernel == nullptr) return host.runtime().last_error;
  const Card& card = host.runtime().card();
  int most = max_threads_per_block;
  for (const std::uint32_t limit : {max_threads, kernel->max_threads}) {
    if (limit != 0) most = static_cast<int>(std::min<std::uint32_t>(most, limit));
  }
  int best_threads = 0;
  int best_blocks = 0;
  for (int threads = most; threads > 0; threads = (threads - 1) / 32 * 32) {
    const int blocks = occupancy(card, kernel->resources, threads, shared_bytes).blocks();
    if (blocks * threads <= best_blocks * best_threads) continue;
    best_threads = threads;
    best_blocks = blocks;
  }
  host.store(grid, best_blocks * card.multiprocessors);
  host.store(block, best_threads);
  return success;
}

}  // namespace

CallTable runtime_calls() {
  CallTable calls{
      {"cudaDeviceSynchronize", handle(synchronize)},
      {"cudaGetLastError", handle(get_last_error)},
      {"cudaPeekAtLastError", handle(peek_at_last_error)},
      {"cudaGetErrorName", handle(get_error_name)},
      {"cudaGetErrorString", handle(get_error_string)},
      {"cudaGetDevice", handle(give<0>)},
      {"cudaGetDeviceCount", handle(give<1>)},
      {"cudaSetDevice", handle(set_device)},
      {"cudaDeviceGetAttribute", handle(get_attribute)},
      {"cudaDeviceSetCacheConfig", handle(nothing)},
      {"device_name", handle(device_name)},
      {"cudaStreamCreate", handle(create_stream)},
      {"cudaStreamCreateWithFlags", handle(create_stream)},
      {"cudaStreamDestroy", handle(destroy_stream)},
      {"cudaStreamSynchronize", handle(synchronize_stream)},
      {"cudaStreamWaitEvent", handle(wait_for_event)},
      {"cudaEventCreate", handle(create_event)},
      {"cudaEventCreateWithFlags", handle(create_event)},
      {"cudaEventDestroy", handle(destroy_event)},
      {"cudaEventRecord", handle(record_event)},
      {"cudaEventSynchronize", handle(synchronize_event)},
      {"cudaEventElapsedTime", handle(elapsed_time)},
      {"__cudaCDP2GetParameterBufferV2", handle(get_parameter_buffer)},
      {"__cudaCDP2LaunchDeviceV2", handle(launch_buffer)},
      {"cudaLaunchKernel", handle(launch_kernel)},
      {"cudaFuncSetAttribute", handle(set_function_attribute)},
      {"cudaFuncSetCacheConfig", handle(nothing)},
      {"cudaOccupancyMaxActiveBlocksPerMultiprocessor", handle(active_blocks)},
      {"cudaOccupancyMaxPotentialBlockSize", handle(best_block_size)},
  };
  calls.merge(memory_calls());
  return calls;
}

}  // namespace warpjudge
