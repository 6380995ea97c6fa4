// libFuzzer's entry points. WARPJUDGE_FUZZ_TARGET names the target. If WARPJUDGE_FUZZ_SEEDS names a
// folder, the program only writes the target's seeds there.

#include <fmt/format.h>

#include <cstdlib>
#include <fstream>

#include "tests/fuzz/targets.hpp"

namespace {
const warpjudge::testing::FuzzTarget* chosen = nullptr;
}

extern "C" {

std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t max_size);

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* name = std::getenv("WARPJUDGE_FUZZ_TARGET");
  chosen = &warpjudge::testing::fuzz_target(name != nullptr ? name : "");
  const char* folder = std::getenv("WARPJUDGE_FUZZ_SEEDS");
  if (folder == nullptr) return 0;
  int number = 0;
  for (const auto make : {chosen->seeds, chosen->slow_seeds}) {
    if (make == nullptr) continue;
    for (const std::string& seed : make()) {
      std::ofstream(fmt::format("{}/seed-{}", folder, ++number), std::ios::binary) << seed;
    }
  }
  std::_Exit(0);
}

std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t max_size,
                                    unsigned seed) {
  std::mt19937 random(seed);
  if (random() % 2 == 0) return LLVMFuzzerMutate(data, size, max_size);
  return chosen->damaged({data, size}, random).copy(data, max_size);
}

int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  chosen->verdict_of({data, size});
  return 0;
}
}
