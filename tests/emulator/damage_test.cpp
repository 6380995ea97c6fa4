// PTX is untrusted: whatever it says, the emulator must answer with findings or an Error.

#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <iterator>
#include <random>
#include <sstream>

#include "harness/base/error.hpp"
#include "harness/emulator/host_thread.hpp"
#include "harness/ptx/parse.hpp"
#include "harness/ptx/write.hpp"
#include "tests/support/rig.hpp"

namespace warpjudge::testing {
namespace {

using Words = std::vector<std::string>;

/// Set WARPJUDGE_DAMAGE_ROUNDS for a longer search, best in a build with sanitizers.
int rounds() {
  const char* asked = std::getenv("WARPJUDGE_DAMAGE_ROUNDS");
  return asked != nullptr ? std::atoi(asked) : 30;
}

std::vector<Words> split(const std::string& text) {
  std::vector<Words> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    std::istringstream rest(line.substr(0, line.find("//")));
    Words words{std::istream_iterator<std::string>(rest), {}};
    if (!words.empty()) lines.push_back(std::move(words));
  }
  return lines;
}

/// Swaps, repeats and drops whole words and lines, so that most results still parse.
std::string damaged(std::vector<Words> lines, std::mt19937& random) {
  static const Words extremes{"0",    "-1",         "1",           "31",
                              "4096", "2147483647", "-2147483648", "0xffffffffffffff"};
  for (unsigned edits = 1 + random() % 3; edits > 0; --edits) {
    Words& line = lines[random() % lines.size()];
    const Words other = lines[random() % lines.size()];
    const std::size_t at = random() % line.size();
    std::string& word = line[at];
    const std::size_t digits = word.find_first_of("0123456789");
    switch (random() % 4) {
      case 0: line = other; break;
      case 1: line.front() = other.front(); break;
      case 2: word = other[std::min(at, other.size() - 1)]; break;
      default:
        if (digits == std::string::npos) break;
        word.replace(digits, word.find_first_not_of("0123456789", digits) - digits,
                     extremes[random() % extremes.size()]);
    }
  }
  std::string text;
  for (const Words& line : lines) {
    for (const std::string& word : line) text += word + " ";
    text += "\n";
  }
  return text;
}

class Refuser final : public HostEnvironment {
  bool call(const HostCall& /*call*/) override { return true; }
  bool print(std::string_view /*text*/) override { return true; }
  bool read_foreign(Address /*address*/, std::span<std::byte> /*bytes*/) override { return false; }
  std::string device_buffer_at(Address /*address*/) override { return ""; }
};

Verdict run(const std::string& text, const ptx::Function& function) {
  WorkMeter meter{.limit = 30'000};
  if (!function.is_kernel) {
    const ptx::Module module = ptx::parse(text);
    Refuser environment;
    const std::vector<std::vector<std::byte>> arguments{{std::byte{3}}};
    const std::optional<Finding> finding =
        HostThread(module, environment, meter).run(function.name, arguments);
    return finding ? finding->verdict : Verdict::accepted;
  }
  Rig rig(text, {.threads = 1, .meter = &meter});
  rig.shared_bytes = 300;
  const Address buffer = rig.buffer("data", std::vector<int>(8192));
  return verdict_of(rig.run(function.name, {2}, {70}, buffer, buffer, buffer, 7, 9));
}

TEST(Damage, EndsInAVerdictOrAnError) {
  std::mt19937 random(1);
  std::set<Verdict> seen;
  const auto sources = std::to_array<std::array<const char*, 2>>({{"memory.cu", "-lineinfo"},
                                                                  {"control.cu", "-lineinfo"},
                                                                  {"races.cu", "-lineinfo"},
                                                                  {"host.cu", "-G"}});
  for (const auto& source : sources) {
    const ptx::Module module = ptx::parse(ptx_of(source[0], source[1]));
    for (const ptx::Function& function : module.functions) {
      if (!function.is_defined) continue;
      const std::vector<Words> lines =
          split(ptx::write(module, ptx::reachable(module, {function.name})));
      for (int round = rounds(); round > 0; --round) {
        try {
          seen.insert(run(damaged(lines, random), function));
        } catch (const Error& error) {
          seen.insert(error.verdict());
        }
      }
    }
  }
  EXPECT_EQ(seen, (std::set{Verdict::accepted, Verdict::data_race, Verdict::unsupported,
                            Verdict::runtime_error, Verdict::memory_error, Verdict::time_limit,
                            Verdict::judge_error}));
}

}  // namespace
}  // namespace warpjudge::testing
