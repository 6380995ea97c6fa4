#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpjudge {

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline bool is_word_character(char c) {
  return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

std::string_view trim(std::string_view text);

/// The parts around each separator, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The text after the first `open` and before the next `close`; empty if either is missing.
std::string_view between(std::string_view text, std::string_view open, std::string_view close);

std::string replace_all(std::string text, std::string_view from, std::string_view to);

/// The number that the whole text spells, if it does and T can hold it.
template <typename T>
std::optional<T> parse_number(std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace warpjudge
