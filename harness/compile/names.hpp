#pragma once

#include <string>
#include <string_view>

namespace warpjudge {

/// A PTX symbol as the source names it, with its parameter types. It is the same in both passes.
std::string source_name(const std::string& symbol);

/// The same without return type and parameters, for people: "reduce<256>".
std::string short_name(const std::string& symbol);

/// The text without the prefix that include/warpjudge/prelude.cuh puts on some names.
std::string without_host_prefix(std::string_view text);

}  // namespace warpjudge
