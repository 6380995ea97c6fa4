#pragma once

#include <cstddef>

/// What a submission may use beyond its problem's own limits. docs/submissions.md lists them.
namespace warpjudge::limits {

/// The source file and the headers beside it, together.
constexpr std::size_t source_bytes = std::size_t{1} << 20;
constexpr double compile_seconds = 60;
constexpr std::size_t diagnostics = 50;
/// Printed by one case.
constexpr std::size_t output_bytes = std::size_t{64} << 10;

}  // namespace warpjudge::limits
