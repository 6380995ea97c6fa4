#pragma once

#include <algorithm>
#include <cstring>
#include <functional>
#include <map>
#include <string>
#include <type_traits>
#include <utility>

#include "harness/host/launcher.hpp"

namespace warpjudge {

using CallHandler = std::function<void(Launcher&, const HostCall&)>;
using CallTable = std::map<std::string, CallHandler, std::less<>>;

/// The CUDA runtime's calls.
CallTable runtime_calls();
/// The C library's calls.
CallTable library_calls();
/// The C library's maths. The host pass defines these too, but as the GPU computes them, and
/// `(int)pow(2, 3)` must be 8 in host code.
CallTable math_calls();

/// An argument that is missing or short, from a submission's own false declaration, reads as zero.
template <typename T>
T argument(const HostCall& call, std::size_t index) {
  T value{};
  if (index < call.arguments.size()) {
    const std::span<const std::byte> bytes = call.arguments[index];
    std::memcpy(static_cast<void*>(&value), bytes.data(), std::min(bytes.size(), sizeof value));
  }
  return value;
}

template <typename T>
void set_result(const HostCall& call, T value) {
  if (call.result.empty()) return;
  std::memcpy(call.result.data(), &value, std::min(call.result.size(), sizeof value));
}

/// A table's row from a function that takes the call's leading arguments by their types.
template <typename Result, typename... Parameters>
CallHandler handle(Result (*function)(Launcher&, Parameters...)) {
  return [function](Launcher& launcher, const HostCall& call) {
    [&]<std::size_t... index>(std::index_sequence<index...>) {
      if constexpr (std::is_void_v<Result>) {
        function(launcher, argument<Parameters>(call, index)...);
      } else {
        set_result(call, function(launcher, argument<Parameters>(call, index)...));
      }
    }
    (std::index_sequence_for<Parameters...>());
  };
}

}  // namespace warpjudge
