#include "harness/emulator/instructions/fragment.hpp"

#include <algorithm>
#include <array>

namespace warpjudge::emulator {
namespace {

/// Each bit of a lane's number, and of an element's number, is one bit of the row or of the column.
/// The strings say which, lowest first: "c1" adds 2 to the column.
struct Layout {
  std::string_view shape;
  char matrix;
  u32 element_bytes;
  std::string_view lane_bits;
  std::string_view element_bits;
};

constexpr auto layouts = std::to_array<Layout>({
    {"m16n16k16", 'a', 2, "c1 c2 r0 r1 r2", "c0 r3 c3"},
    {"m16n16k16", 'b', 2, "r1 r2 c0 c1 c2", "r0 r3 c3"},
    {"m16n16k16", 'a', 1, "c2 c3 r0 r1 r2", "c0 c1 r3"},
    {"m16n16k16", 'b', 1, "r2 r3 c0 c1 c2", "r0 r1 c3"},
    {"m16n16k16", 'c', 2, "c1 c2 r0 r1 r2", "c0 r3 c3"},
    {"m16n16k16", 'c', 4, "c1 c2 r0 r1 r2", "c0 r3 c3"},
    {"m32n8k16", 'a', 2, "c1 c2 r0 r1 r2", "c0 r3 c3 r4"},
    {"m32n8k16", 'b', 2, "r1 r2 c0 c1 c2", "r0 r3"},
    {"m32n8k16", 'a', 1, "c2 c3 r0 r1 r2", "c0 c1 r3 r4"},
    {"m32n8k16", 'b', 1, "r2 r3 c0 c1 c2", "r0 r1"},
    {"m32n8k16", 'c', 2, "c1 c2 r0 r1 r2", "c0 r3 r4"},
    {"m32n8k16", 'c', 4, "c1 c2 r0 r1 r2", "c0 r3 r4"},
    {"m8n32k16", 'a', 2, "c1 c2 r0 r1 r2", "c0 c3"},
    {"m8n32k16", 'b', 2, "r1 r2 c0 c1 c2", "r0 c3 r3 c4"},
    {"m8n32k16", 'a', 1, "c2 c3 r0 r1 r2", "c0 c1"},
    {"m8n32k16", 'b', 1, "r2 r3 c0 c1 c2", "r0 r1 c3 c4"},
    {"m8n32k16", 'c', 2, "r1 r2 c0 c1 c2", "r0 c3 c4"},
    {"m8n32k16", 'c', 4, "r1 r2 c0 c1 c2", "r0 c3 c4"},
    {"m16n16k8", 'a', 4, "c0 c1 r0 r1 r2", "r3 c2"},
    {"m16n16k8", 'b', 4, "r0 r1 c0 c1 c2", "r2 c3"},
    {"m16n16k8", 'c', 4, "c1 c2 r0 r1 r2", "c0 r3 c3"},
    {"m8n8k4", 'a', 8, "c0 c1 r0 r1 r2", ""},
    {"m8n8k4", 'b', 8, "r0 r1 c0 c1 c2", ""},
    {"m8n8k4", 'c', 8, "c1 c2 r0 r1 r2", "c0"},
    {"m8n8k16", 'a', 1, "c2 c3 r0 r1 r2", "c0 c1"},
    {"m8n8k16", 'b', 1, "r2 r3 c0 c1 c2", "r0 r1"},
    {"m8n8k16", 'c', 4, "c1 c2 r0 r1 r2", "c0"},
    {"m16n8k4", 'a', 4, "c0 c1 r0 r1 r2", "r3"},
    {"m16n8k4", 'b', 4, "r0 r1 c0 c1 c2", ""},
    {"m16n8k4", 'a', 8, "c0 c1 r0 r1 r2", "r3"},
    {"m16n8k4", 'b', 8, "r0 r1 c0 c1 c2", ""},
    {"m16n8k4", 'c', 4, "c1 c2 r0 r1 r2", "c0 r3"},
    {"m16n8k4", 'c', 8, "c1 c2 r0 r1 r2", "c0 r3"},
    {"m16n8k8", 'a', 2, "c1 c2 r0 r1 r2", "c0 r3"},
    {"m16n8k8", 'b', 2, "r1 r2 c0 c1 c2", "r0"},
    {"m16n8k8", 'a', 4, "c0 c1 r0 r1 r2", "r3 c2"},
    {"m16n8k8", 'b', 4, "r0 r1 c0 c1 c2", "r2"},
    {"m16n8k8", 'a', 8, "c0 c1 r0 r1 r2", "r3 c2"},
    {"m16n8k8", 'b', 8, "r0 r1 c0 c1 c2", "r2"},
    {"m16n8k8", 'c', 2, "c1 c2 r0 r1 r2", "c0 r3"},
    {"m16n8k8", 'c', 4, "c1 c2 r0 r1 r2", "c0 r3"},
    {"m16n8k8", 'c', 8, "c1 c2 r0 r1 r2", "c0 r3"},
    {"m16n8k16", 'a', 1, "c2 c3 r0 r1 r2", "c0 c1 r3"},
    {"m16n8k16", 'b', 1, "r2 r3 c0 c1 c2", "r0 r1"},
    {"m16n8k16", 'a', 2, "c1 c2 r0 r1 r2", "c0 r3 c3"},
    {"m16n8k16", 'b', 2, "r1 r2 c0 c1 c2", "r0 r3"},
    {"m16n8k16", 'a', 8, "c0 c1 r0 r1 r2", "r3 c2 c3"},
    {"m16n8k16", 'b', 8, "r0 r1 c0 c1 c2", "r2 r3"},
    {"m16n8k16", 'c', 2, "c1 c2 r0 r1 r2", "c0 r3"},
    {"m16n8k16", 'c', 4, "c1 c2 r0 r1 r2", "c0 r3"},
    {"m16n8k16", 'c', 8, "c1 c2 r0 r1 r2", "c0 r3"},
    {"m16n8k32", 'a', 1, "c2 c3 r0 r1 r2", "c0 c1 r3 c4"},
    {"m16n8k32", 'b', 1, "r2 r3 c0 c1 c2", "r0 r1 r4"},
    {"m16n8k32", 'c', 2, "c1 c2 r0 r1 r2", "c0 r3"},
    {"m16n8k32", 'c', 4, "c1 c2 r0 r1 r2", "c0 r3"},
});

constexpr std::size_t letters_per_bit = 3;

void add_bits(Cell& cell, std::string_view meanings, u32 number) {
  for (const unsigned index : each(number)) {
    const std::string_view meaning = meanings.substr(index * letters_per_bit);
    (meaning[0] == 'r' ? cell.row : cell.column) |= 1 << (meaning[1] - '0');
  }
}

Fragment expand(const Layout& layout) {
  Fragment fragment{layout.shape, layout.matrix, layout.element_bytes};
  fragment.cells.resize(1 << (layout.element_bits.size() + 1) / letters_per_bit);
  for (u32 element = 0; element < fragment.cells.size(); ++element) {
    for (u32 lane = 0; lane < warp_size; ++lane) {
      add_bits(fragment.cells[element][lane], layout.lane_bits, lane);
      add_bits(fragment.cells[element][lane], layout.element_bits, element);
    }
  }
  fragment.rows = fragment.cells.back().back().row + 1;
  fragment.columns = fragment.cells.back().back().column + 1;
  return fragment;
}

}  // namespace

std::span<const Fragment> fragments() {
  static const std::vector<Fragment> all = [] {
    std::vector<Fragment> expanded(layouts.size());
    std::ranges::transform(layouts, expanded.begin(), expand);
    return expanded;
  }();
  return all;
}

}  // namespace warpjudge::emulator
