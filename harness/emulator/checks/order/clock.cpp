#include "harness/emulator/checks/order/clock.hpp"

#include <algorithm>
#include <array>

#include "harness/emulator/costs.hpp"

namespace warpjudge::emulator {
namespace {

/// A block's whole warps have the key that a 33rd warp would have.
constexpr std::uint64_t clock_key(std::uint64_t serial, std::uint32_t warp = warp_size) {
  return serial << 6 | warp;
}

}  // namespace

/// A radix tree. All keys under a node agree with its own above `fork`, and that bit picks a child.
struct Clock::Node {
  bool spans(std::uint64_t other) const { return (key ^ other) < 2 * fork; }
  unsigned side_of(std::uint64_t other) const { return (other & fork) != 0 ? 1 : 0; }

  std::uint64_t key = 0;
  /// 0 in a leaf.
  std::uint64_t fork = 0;
  std::array<Tree, 2> children;
};

struct Clock::Leaf : Node {
  Lanes<Tick> ticks;
};

Clock::Tree Clock::leaf(std::uint64_t key, const Lanes<Tick>& ticks) {
  return std::make_shared<const Leaf>(Leaf{{.key = key}, ticks});
}

Clock Clock::of_warps(std::uint64_t serial, const Lanes<Tick>& ticks) {
  return Clock(leaf(clock_key(serial), ticks));
}

Clock Clock::of_lanes(std::uint64_t serial, std::uint32_t warp, const Lanes<Tick>& ticks) {
  return Clock(leaf(clock_key(serial, warp), ticks));
}

Tick Clock::tick_at(std::uint64_t key, unsigned index) const {
  const Node* node = root_.get();
  while (node->fork != 0) node = node->children[node->side_of(key)].get();
  return node->key == key ? static_cast<const Leaf*>(node)->ticks[index] : 0;
}

bool Clock::covers(std::uint64_t serial, std::uint32_t thread, Tick tick) const {
  const std::uint32_t warp = thread / warp_size;
  return !is_empty() && (tick < tick_at(clock_key(serial), warp) ||
                         tick < tick_at(clock_key(serial, warp), thread % warp_size));
}

Clock::Tree Clock::merge_leaves(const Tree& a, const Tree& b) {
  const Lanes<Tick>& first = static_cast<const Leaf&>(*a).ticks;
  const Lanes<Tick>& second = static_cast<const Leaf&>(*b).ticks;
  Lanes<Tick> ticks;
  for (unsigned i = 0; i < warp_size; ++i) ticks[i] = std::max(first[i], second[i]);
  return ticks == second ? b : ticks == first ? a : leaf(a->key, ticks);
}

Clock::Tree Clock::merge(const Tree& a, const Tree& b, std::uint64_t& work) {
  if (a == nullptr || a == b) return b;
  if (b == nullptr) return a;
  if (a->fork < b->fork) return merge(b, a, work);
  work += cost::clock_node;
  if (a->fork == 0 && a->key == b->key) return merge_leaves(a, b);

  Node node = *a;
  if (!a->spans(b->key)) {
    node.fork = std::bit_floor(a->key ^ b->key);
    node.children[node.side_of(a->key)] = a;
    node.children[node.side_of(b->key)] = b;
  } else if (a->fork > b->fork) {
    Tree& child = node.children[a->side_of(b->key)];
    child = merge(child, b, work);
  } else {
    for (const unsigned side : {0, 1})
      node.children[side] = merge(a->children[side], b->children[side], work);
    if (node.children == b->children) return b;
  }
  return node.children == a->children ? a : std::make_shared<const Node>(std::move(node));
}

void Clock::join(const Clock& other, std::uint64_t& work) {
  if (!other.is_empty() && !is_same(other)) root_ = merge(root_, other.root_, work);
}

}  // namespace warpjudge::emulator
