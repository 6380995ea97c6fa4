#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "harness/base/finding.hpp"

namespace warpjudge::ptx {

enum class Space : std::uint8_t { generic, global, constant, shared, local, param };

/// A variable of the module or of a function, or a parameter.
struct Variable {
  std::string name;
  Space space = Space::global;
  std::uint64_t bytes = 0;
  std::uint32_t alignment = 1;
  bool is_extern = false;
  bool is_managed = false;
  /// The module's functions and variables whose addresses its first value holds.
  std::vector<std::string> references;
  /// The whole declaration as written.
  std::string text;
};

/// A use of one of the module's functions or variables.
struct Reference {
  std::string name;
  /// True for a direct call; false where only the address is taken.
  bool is_call = false;
  Place place;
};

struct Function {
  std::string name;
  bool is_kernel = false;
  /// False if the module only declares it.
  bool is_defined = false;
  std::vector<Variable> parameters;
  std::vector<Variable> results;
  /// The product of `.maxntid` or `.reqntid`, from __launch_bounds__; 0 if there is none.
  std::uint32_t max_threads = 0;
  /// Each name once, with the place of its first use.
  std::vector<Reference> references;
  Place place;
  /// The definition as written, or the declaration if there is none.
  std::string text;
};

struct Module {
  /// Each function once, however often it is declared.
  std::vector<Function> functions;
  std::vector<Variable> variables;
  /// The text between the braces of each `.section`, by name, such as ".debug_info".
  std::map<std::string, std::string> sections;

  const Function* function(std::string_view name) const;
};

}  // namespace warpjudge::ptx
