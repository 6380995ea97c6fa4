#pragma once

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <string>

#include "harness/base/verdict.hpp"

namespace warpjudge {

/// The judge, the machine or the caller failed. What a submission does wrong is a Finding instead.
class Error : public std::runtime_error {
 public:
  Error(Verdict verdict, const std::string& message)
      : std::runtime_error(message), verdict_(verdict) {}

  /// One of invalid_request, invalid_problem and judge_error.
  Verdict verdict() const { return verdict_; }

 private:
  Verdict verdict_;
};

/// A judge_error that adds errno's reason to `what`.
inline Error system_failure(const std::string& what) {
  return {Verdict::judge_error, what + ": " + std::strerror(errno)};
}

}  // namespace warpjudge
