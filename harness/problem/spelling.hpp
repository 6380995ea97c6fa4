#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpjudge {

/// In lower case, with '_' for each '-' and space, so that spellings of one name compare equal.
std::string folded(std::string_view name);

/// The names that `word` is most likely a misspelling of. Empty if none is close.
std::vector<std::string> nearest_names(std::string_view word,
                                       const std::vector<std::string>& names);

/// `Did you mean "shape"?`, or else a sentence that lists the names.
std::string suggest(std::string_view word, const std::vector<std::string>& names);

/// "A, B and C", given "and".
std::string listed(const std::vector<std::string>& names, std::string_view conjunction);

/// The text in double quotes, on one line, cut short if it is long.
std::string in_quotes(std::string_view text);

bool is_identifier_character(char character);
bool is_identifier(std::string_view text);
std::string_view trimmed(std::string_view text);

/// The trimmed pieces between separators, empty ones included.
std::vector<std::string> split_trimmed(std::string_view text, std::string_view separators);

}  // namespace warpjudge
