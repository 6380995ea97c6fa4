#include "harness/problem/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "harness/base/text.hpp"

namespace warpjudge {
namespace {

constexpr std::size_t longest_shown = 60;

/// Insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= from.size(); ++i) {
    two_above = above;
    above = row;
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t change = from[i - 1] == to[j - 1] ? 0 : 1;
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + change});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string folded(std::string_view name) {
  std::string result(trimmed(name));
  for (char& character : result) {
    if (character >= 'A' && character <= 'Z') character += 'a' - 'A';
    if (character == '-' || character == ' ') character = '_';
  }
  return result;
}

std::vector<std::string> nearest_names(std::string_view word,
                                       const std::vector<std::string>& names) {
  const std::string typed = folded(word.substr(0, longest_shown));
  const std::size_t furthest = (typed.size() + 1) / 3;
  std::size_t best = furthest;
  std::vector<std::string> nearest;
  for (const std::string& name : names) {
    const std::string known = folded(name.substr(0, longest_shown));
    const bool shares_start = std::min(typed.size(), known.size()) >= 3 &&
                              (typed.starts_with(known) || known.starts_with(typed));
    std::size_t distance = edit_distance(typed, known);
    if (shares_start) distance = std::min(distance, furthest);
    if (distance < best) nearest.clear();
    if (distance <= best) nearest.push_back(name);
    best = std::min(best, distance);
  }
  return nearest;
}

std::string suggest(std::string_view word, const std::vector<std::string>& names) {
  if (names.empty()) return "There is nothing to choose from.";
  std::vector<std::string> nearest = nearest_names(word, names);
  if (nearest.empty()) return fmt::format("Use {}.", listed(names, "or"));
  for (std::string& name : nearest) name = in_quotes(name);
  return fmt::format("Did you mean {}?", listed(nearest, "or"));
}

std::string listed(const std::vector<std::string>& names, std::string_view conjunction) {
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 0) text += i + 1 < names.size() ? ", " : fmt::format(" {} ", conjunction);
    text += names[i];
  }
  return text;
}

std::string in_quotes(std::string_view text) {
  std::string shown = valid_utf8(text.substr(0, longest_shown));
  std::ranges::replace_if(
      shown, [](unsigned char character) { return character < ' '; }, ' ');
  return fmt::format("\"{}{}\"", shown, text.size() > longest_shown ? "…" : "");
}

bool is_identifier_character(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

bool is_identifier(std::string_view text) {
  return !text.empty() && (text[0] < '0' || text[0] > '9') &&
         std::ranges::all_of(text, is_identifier_character);
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string> split_trimmed(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  for (;;) {
    const std::size_t end = text.find_first_of(separators);
    pieces.emplace_back(trimmed(text.substr(0, end)));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

}  // namespace warpjudge
