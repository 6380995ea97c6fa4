#include "harness/compile/names.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

#include "harness/base/strings.hpp"

namespace warpjudge {
namespace {

void erase_each(std::string& text, std::string_view open, std::string_view close) {
  for (std::size_t start = 0; (start = text.find(open, start)) != std::string::npos;) {
    const std::size_t end = text.find(close, start);
    if (end == std::string::npos) return;
    text.erase(start, end + close.size() - start);
  }
}

}  // namespace

std::string source_name(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return without_host_prefix(symbol);
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  std::string name = demangled ? demangled.get() : symbol;
  erase_each(name, "[abi:", "]");
  erase_each(name, "_INTERNAL_", "::");
  return without_host_prefix(name);
}

std::string short_name(const std::string& symbol) {
  std::string name = replace_all(source_name(symbol), "(anonymous namespace)::", "");
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < name.size(); ++i) {
    depth += name[i] == '<' ? 1 : name[i] == '>' ? -1 : 0;
    if (depth == 0 && name[i] == ' ') start = i + 1;
    if (depth == 0 && name[i] == '(') return name.substr(start, i - start);
  }
  return name;
}

std::string without_host_prefix(std::string_view text) {
  std::string result(text);
  for (std::size_t at = 0; (at = result.find("__host_", at)) != std::string::npos;) {
    const bool is_keyword = result.compare(at, 8, "__host__") == 0;
    if (is_keyword) {
      at += 8;
    } else {
      result.erase(at, 7);
    }
  }
  return result;
}

}  // namespace warpjudge
