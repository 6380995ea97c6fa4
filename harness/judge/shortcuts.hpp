#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/judge/oracle.hpp"

namespace warpjudge {

/// A case as the oracle has prepared it, on the host.
struct Sheet {
  /// `got` is what each output holds before a solution runs.
  std::vector<Comparison> outputs;
  /// By argument. Empty for a scalar and for an array that is not read.
  std::vector<Array> inputs;
};

Sheet read_sheet(Oracle& oracle, const Signature& signature);

/// What a solution leaves in one element of an output.
using Attempt = std::function<Number(const Comparison& output, std::size_t index)>;

/// The first element, of any output, that the attempt gets wrong.
std::optional<Mismatch> first_mismatch(const Signature& signature, const Sheet& sheet,
                                       const Attempt& attempt);

/// A way to skip the problem's work. Its outputs follow from the sheet, so nothing is compiled.
struct Shortcut {
  std::string kind;
  /// "writing zeros".
  std::string doing;
  /// For a problem that lets it pass.
  std::string hint;
  /// The attempt refers to the sheet.
  std::function<Attempt(const Sheet&)> attempt;
};

/// Doing nothing, writing zeros, copying each input, and leaving the last element as it was.
std::vector<Shortcut> shortcuts_for(const Signature& signature);

/// The nearest value of a floating type. An integer type wraps the value, as a cast does.
Number rounded_to(NumberType type, Number value);

}  // namespace warpjudge
