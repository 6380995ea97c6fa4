#include "harness/base/text.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "harness/base/error.hpp"
#include "harness/base/file_descriptor.hpp"

namespace warpjudge {
namespace {

/// Converts to UTF-8, with U+FFFD for each unit of `unit_bytes` that is invalid in the encoding.
std::string convert(std::string_view bytes, const char* encoding, std::size_t unit_bytes) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (converter == reinterpret_cast<iconv_t>(-1)) {
    throw Error(Verdict::judge_error, fmt::format("the C library cannot read {}", encoding));
  }
  std::string text(bytes.size() * 3, '\0');
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  while (in_left > 0 && iconv(converter, &in, &in_left, &out, &out_left) == std::size_t(-1)) {
    const std::size_t skipped = std::min(unit_bytes, in_left);
    in += skipped;
    in_left -= skipped;
    out = std::copy_n("\uFFFD", 3, out);
    out_left -= 3;
  }
  iconv_close(converter);
  text.resize(text.size() - out_left);
  return text;
}

/// The length of the UTF-8 sequence that starts the text, or 0 if it is not valid. glibc's iconv
/// passes code points above U+10FFFF, which JSON writers refuse.
std::size_t sequence_length(std::string_view text) {
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  if (byte(0) < 0x80) return 1;
  const std::size_t length = byte(0) < 0xe0 ? 2 : byte(0) < 0xf0 ? 3 : 4;
  if (byte(0) < 0xc0 || byte(0) > 0xf4 || text.size() < length) return 0;
  char32_t point = byte(0) & (0x7f >> length);
  for (std::size_t i = 1; i < length; ++i) {
    if ((byte(i) & 0xc0) != 0x80) return 0;
    point = point << 6 | (byte(i) & 0x3f);
  }
  constexpr std::array<char32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = point >= 0xd800 && point <= 0xdfff;
  return point < least[length] || point > 0x10ffff || surrogate ? 0 : length;
}

std::string to_utf8(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe")) return convert(bytes, "UTF-16LE", 2);
  if (bytes.starts_with("\xfe\xff")) return convert(bytes, "UTF-16BE", 2);
  // Source code and JSON start with an ASCII character, which UTF-16 pairs with a zero byte.
  if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0)) {
    return convert(bytes, bytes[0] == 0 ? "UTF-16BE" : "UTF-16LE", 2);
  }
  std::string text = valid_utf8(bytes);
  if (text.size() == bytes.size() || bytes.starts_with("\uFEFF")) return text;
  return convert(bytes, "WINDOWS-1252", 1);
}

}  // namespace

std::string read_file(const std::string& path, std::size_t max_bytes) {
  const auto failure = [&](std::string_view reason) {
    return Error(Verdict::invalid_request, fmt::format("cannot read {}: {}", path, reason));
  };
  const FileDescriptor file(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                        : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw failure(std::strerror(errno));
  std::string bytes;
  std::array<char, 65536> chunk;
  while (const ssize_t count = read(file.get(), chunk.data(), chunk.size())) {
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw failure(std::strerror(errno));
    bytes.append(chunk.data(), count);
    if (bytes.size() > max_bytes) {
      throw failure(fmt::format("it is over the limit of {} bytes", with_commas(max_bytes)));
    }
  }
  return bytes;
}

std::string decode_text(std::string_view bytes) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 5> replacements{
      {{"\r\r\n", "\n"}, {"\r\n", "\n"}, {"\r", "\n"}, {"\u00A0", " "}, {"\uFEFF", ""}}};
  const std::string utf8 = to_utf8(bytes);
  std::string text;
  text.reserve(utf8.size());
  for (std::string_view rest = utf8; !rest.empty();) {
    const auto match = std::ranges::find_if(
        replacements, [&](const auto& row) { return rest.starts_with(row.first); });
    const bool replaced = match != replacements.end();
    text += replaced ? match->second : rest.substr(0, 1);
    rest.remove_prefix(replaced ? match->first.size() : 1);
  }
  return text;
}

std::string valid_utf8(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    const std::size_t length = sequence_length(bytes);
    text += length > 0 ? bytes.substr(0, length) : "\uFFFD";
    bytes.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text;
}

std::string with_commas(long long number) {
  std::string text = fmt::to_string(number);
  const int first_digit = number < 0 ? 1 : 0;
  for (int i = static_cast<int>(text.size()) - 3; i > first_digit; i -= 3) text.insert(i, 1, ',');
  return text;
}

}  // namespace warpjudge
