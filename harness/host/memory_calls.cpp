#include "harness/host/memory_calls.hpp"

#include <fmt/format.h>

namespace warpjudge {
namespace {

constexpr CudaError success = CudaError::success;

// cudaMemcpyKind
constexpr std::uint32_t host_to_device = 1;
constexpr std::uint32_t device_to_host = 2;
constexpr std::uint32_t device_to_device = 3;
constexpr std::uint32_t inferred = 4;

CudaError allocate(Launcher& host, Address result, std::uint64_t bytes) {
  host.store(result, host.runtime().allocate(bytes));
  return success;
}

CudaError release(Launcher& host, Address address) { return host.runtime().release(address); }

CudaError allocate_pinned(Launcher& host, Address result, std::uint64_t bytes) {
  const Address address = host.allocate(bytes);
  host.state().pinned[address] = bytes;
  host.store(result, address);
  return success;
}

CudaError release_pinned(Launcher& host, Address address) {
  if (address == 0 || (host.state().pinned.erase(address) > 0 && host.thread().release(address))) {
    return success;
  }
  return host.runtime().refuse(
      {.reason = "the pointer is not from cudaMallocHost, or is already freed",
       .kind = bad_free_kind});
}

CudaError memory_information(Launcher& host, Address free, Address total) {
  host.store(free, host.runtime().free_bytes());
  host.store(total, host.runtime().card().memory_bytes);
  return success;
}

/// With unified addressing, a side that the kind calls host memory may be device memory too. Older
/// solutions rely on that when they copy their arguments in as if those were on the host.
CudaError copy(Launcher& host, Address to, Address from, std::uint64_t bytes, std::uint32_t kind) {
  Runtime& runtime = host.runtime();
  if (kind > inferred) {
    return runtime.refuse(
        {CudaError::invalid_memcpy_direction, "the kind is not a cudaMemcpyKind"});
  }
  if (bytes == 0) return success;
  const bool to_device =
      kind == host_to_device || kind == device_to_device || to < HostThread::first_address;
  const bool from_device =
      kind == device_to_host || kind == device_to_device || from < HostThread::first_address;
  if (to_device && from_device) return runtime.copy(to, from, bytes);

  if (to_device || from_device) {
    const CudaError error = runtime.check_range(to_device ? to : from, bytes, to_device);
    if (error != success) return error;
  }
  const std::span<std::byte> source =
      from_device ? std::span<std::byte>() : host.memory(from, bytes);
  const std::span<std::byte> target = to_device ? std::span<std::byte>() : host.memory(to, bytes);
  if (runtime.has_stopped()) return success;
  if (to_device) return runtime.write(to, source);
  if (from_device) return runtime.read(from, target);
  std::memmove(target.data(), source.data(), bytes);
  return success;
}

CudaError copy_on_stream(Launcher& host, Address to, Address from, std::uint64_t bytes,
                         std::uint32_t kind, std::uint64_t stream) {
  const CudaError error = check_stream(host, stream);
  return error != success ? error : copy(host, to, from, bytes, kind);
}

CudaError copy_rows(Launcher& host, Address to, std::uint64_t to_pitch, Address from,
                    std::uint64_t from_pitch, std::uint64_t width, std::uint64_t height,
                    std::uint32_t kind) {
  if (width == 0) return success;
  if (width > to_pitch || width > from_pitch) {
    return host.runtime().refuse({CudaError::invalid_pitch_value, "the width is over a pitch"});
  }
  CudaError error = success;
  for (std::uint64_t row = 0; row < height && error == success && !host.runtime().has_stopped();
       ++row) {
    error = copy(host, to + row * to_pitch, from + row * from_pitch, width, kind);
  }
  return error;
}

CudaError fill(Launcher& host, Address to, std::uint8_t value, std::uint64_t bytes) {
  return bytes == 0 ? success : host.runtime().fill(to, value, bytes);
}

CudaError fill_on_stream(Launcher& host, Address to, std::uint8_t value, std::uint64_t bytes,
                         std::uint64_t stream) {
  const CudaError error = check_stream(host, stream);
  return error != success ? error : fill(host, to, value, bytes);
}

const Region* find_variable(Launcher& host, Address symbol) {
  const Region* variable = host.runtime().variable(host.device_name(symbol));
  if (variable == nullptr) {
    host.runtime().refuse(
        {CudaError::invalid_symbol, "the symbol is not a __device__ or __constant__ variable",
         "Pass the variable itself: not its address, and not its name in quotes."});
  }
  return variable;
}

CudaError copy_to_symbol(Launcher& host, Address symbol, Address from, std::uint64_t bytes,
                         std::uint64_t offset, std::uint32_t kind) {
  const Region* variable = find_variable(host, symbol);
  if (variable == nullptr) return host.runtime().last_error;
  return copy(host, variable->start + offset, from, bytes, kind);
}

CudaError copy_from_symbol(Launcher& host, Address to, Address symbol, std::uint64_t bytes,
                           std::uint64_t offset, std::uint32_t kind) {
  const Region* variable = find_variable(host, symbol);
  if (variable == nullptr) return host.runtime().last_error;
  return copy(host, to, variable->start + offset, bytes, kind);
}

CudaError symbol_address(Launcher& host, Address result, Address symbol) {
  const Region* variable = find_variable(host, symbol);
  if (variable == nullptr) return host.runtime().last_error;
  host.store(result, variable->start);
  return success;
}

}  // namespace

CudaError check_stream(Launcher& host, std::uint64_t stream) {
  // 0, cudaStreamLegacy and cudaStreamPerThread.
  if (stream <= 2 || host.state().streams.contains(stream)) return success;
  return host.runtime().refuse(
      {CudaError::invalid_resource_handle, "the stream was never created, or is destroyed"});
}

CallTable memory_calls() {
  return {
      {"cudaMalloc", handle(allocate)},
      {"cudaMallocAsync", handle(allocate)},
      {"cudaFree", handle(release)},
      {"cudaFreeAsync", handle(release)},
      {"cudaMallocHost", handle(allocate_pinned)},
      {"cudaHostAlloc", handle(allocate_pinned)},
      {"cudaFreeHost", handle(release_pinned)},
      {"cudaMemGetInfo", handle(memory_information)},
      {"cudaMemcpy", handle(copy)},
      {"cudaMemcpyAsync", handle(copy_on_stream)},
      {"cudaMemcpy2D", handle(copy_rows)},
      {"cudaMemcpy2DAsync", handle(copy_rows)},
      {"cudaMemset", handle(fill)},
      {"cudaMemsetAsync", handle(fill_on_stream)},
      {"cudaMemcpyToSymbol", handle(copy_to_symbol)},
      {"cudaMemcpyFromSymbol", handle(copy_from_symbol)},
      {"cudaGetSymbolAddress", handle(symbol_address)},
  };
}

}  // namespace warpjudge
