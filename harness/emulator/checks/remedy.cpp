#include "harness/emulator/checks/remedy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "harness/base/strings.hpp"
#include "harness/emulator/execute/wording.hpp"
#include "harness/ptx/flow.hpp"

namespace warpjudge::emulator {
namespace {

/// One of the six numbers that tell threads apart.
struct Coordinate {
  std::string special;
  std::string name;
};

/// The variables and pointer parameters that an address is made from.
std::vector<ptx::Operand> arrays_under(const ptx::Flow& flow, const ptx::Operand& address) {
  using Kind = ptx::Operand::Kind;
  std::vector<ptx::Operand> arrays{address.elements.front()};
  for (const ptx::Statement* statement : flow.slice(address).statements) {
    const ptx::Operand* from = ptx::address_of(*statement);
    if (from == nullptr) arrays.push_back(statement->operands.back());
    if (from != nullptr && statement->opcode.ends_with("64")) arrays.push_back(from->elements[0]);
  }
  std::erase_if(arrays, [](const ptx::Operand& each) {
    return each.name.starts_with('%') ||
           (each.kind != Kind::parameter && each.kind != Kind::local && each.kind != Kind::symbol);
  });
  for (ptx::Operand& array : arrays) array.offset = 0;
  return arrays;
}

class Remedy {
 public:
  Remedy(const Grid& grid, const Conflict& conflict)
      : program_(grid.program),
        conflict_(conflict),
        writer_(is_write(conflict.later.site.role) ? conflict.later : conflict.earlier),
        other_(is_write(conflict.later.site.role) ? conflict.earlier : conflict.later) {
    add_differences("%tid", "threadIdx", coordinates(grid.threads, writer_.thread),
                    coordinates(grid.threads, other_.thread));
    add_differences("%ctaid", "blockIdx", coordinates(grid.blocks, writer_.block),
                    coordinates(grid.blocks, other_.block));
    find_store();
  }

  std::string advice() const {
    if (std::ranges::none_of(differences_, [&](const Coordinate& each) { return is_read(each); })) {
      return fmt::format(
          "The kernel never uses {}, so both threads do the same work. Look for x and y mixed up "
          "in an index, or for a launch with more threads than the kernel tells apart.",
          differences_.front().name);
    }
    if (!is_atomic(writer_.site.role) && !is_atomic(other_.site.role) && do_both_store())
      return about_one_element();
    return conflict_.is_harmless ? "" : about_order();
  }

 private:
  void add_differences(std::string_view special, std::string_view name, Dim3 one, Dim3 other) {
    for (const auto& [axis, differs] :
         {std::pair('x', one.x != other.x), {'y', one.y != other.y}, {'z', one.z != other.z}}) {
      if (differs)
        differences_.push_back(
            {fmt::format("{}.{}", special, axis), fmt::format("{}.{}", name, axis)});
    }
  }

  void find_store() {
    const bool is_shared = conflict_.region->space == Space::shared;
    for (const Routine& routine : program_.routines) {
      for (const ptx::Statement& statement : routine.source->statements) {
        if (statement.place != writer_.site.place) continue;
        is_async_ |= is_shared && ptx::is_async_copy(statement);
        if (store_ != nullptr || !ptx::is_store(statement) ||
            contains(statement.opcode, is_shared ? ".global" : ".shared"))
          continue;
        store_ = &statement;
        update_ = flow_.emplace(*routine.source).update_by(statement);
      }
    }
  }

  bool is_read(const Coordinate& coordinate) const {
    return std::ranges::any_of(program_.routines, [&](const Routine& routine) {
      const std::string& text = routine.source->text;
      return contains(text, coordinate.special) ||
             (coordinate.special.starts_with("%tid") &&
              (contains(text, "%lane") || contains(text, "%warpid")));
    });
  }

  /// Whether both threads make the one store to this element, or are about to.
  bool do_both_store() const {
    if (store_ == nullptr) return false;
    if (is_write(other_.site.role)) return other_.site.place == writer_.site.place;
    if (update_.load == nullptr || update_.load->place != other_.site.place) return false;
    // As in `s[t] += s[t + 1]`, the read may be of another element.
    const ptx::Operand& address = *ptx::address_of(*store_);
    const std::vector<ptx::Operand> arrays = arrays_under(*flow_, address);
    const ptx::Slice index = flow_->slice(address);
    return std::ranges::none_of(
        flow_->slice(store_->operands[1]).statements, [&](const auto* load) {
          if (load->place != other_.site.place || !ptx::is_load(*load) ||
              ptx::is_same(*ptx::address_of(*load), address) ||
              std::ranges::count(index.statements, load) > 0)
            return false;
          const std::vector<ptx::Operand> read = arrays_under(*flow_, *ptx::address_of(*load));
          return std::ranges::find_first_of(arrays, read, ptx::is_same) != arrays.end();
        });
  }

  std::string about_one_element() const {
    const ptx::Slice index = flow_->slice(*ptx::address_of(*store_));
    // A function's arguments may depend on anything.
    const bool is_traced = flow_->function.is_kernel;
    const bool is_fixed =
        is_traced && !index.reads("%tid") && !index.reads("%ctaid") && !index.has_load();
    const bool is_many_to_one = index.has({"div", "rem", "shr", "and", "bfe", "mul.hi"});
    const bool leaves_out =
        is_traced && std::ranges::none_of(differences_, [&](const Coordinate& each) {
          return index.reads(each.special);
        });
    const std::string why =
        leaves_out && !index.has_load()
            ? fmt::format("The index does not depend on {}.", differences_.front().name)
            : "Both threads work out the same index.";
    std::string check =
        why + " If each should have an element of its own, check the index and its row stride.";
    if (update_.load == nullptr) {
      if (conflict_.is_harmless) return is_fixed ? "One thread is enough to set it." : check;
      if (!is_fixed) return check;
      return why + " Each store replaces the last, so combine the values first and store once.";
    }
    const char* atomic = update_.adds ? "use an atomic addition, atomicAdd"
                                      : "use an atomic operation, or combine their values first";
    if (is_fixed || index.has_load())
      return fmt::format("Threads that update one element lose each other's work: {}.", atomic);
    if (!leaves_out && !is_many_to_one) return check;
    return check + " If they are meant to update the same one, use an atomic operation.";
  }

  std::string about_order() const {
    if (writer_.block != other_.block) return about_blocks();
    if (is_async_) return std::string(copy_lands_late);
    const bool is_one_warp = writer_.thread / warp_size == other_.thread / warp_size;
    if (is_one_warp) return fmt::format("{} {}", out_of_step, about_lanes());
    if (conflict_.region->space != Space::global || !is_read({"%ctaid"})) return about_barriers();
    return about_barriers() +
           " That helps only if no other block uses these elements. Otherwise leave each element "
           "to one thread, or write to a second buffer.";
  }

  std::string about_lanes() const {
    const std::vector<Place>& places = program_.module->places;
    if (places[writer_.site.place].line != places[other_.site.place].line)
      return "Put a __syncwarp() between the two.";
    return "Read into a variable, call __syncwarp(), write, and call __syncwarp() again.";
  }

  std::string about_barriers() const {
    const int line = program_.module->places[writer_.site.place].line;
    const int other_line = program_.module->places[other_.site.place].line;
    if (line == other_line) {
      return "Put a __syncthreads() after each step. If a step reads what it also overwrites, read "
             "into a variable, call __syncthreads(), and then write.";
    }
    if (const int barrier =
            barrier_between(std::min(line, other_line), std::max(line, other_line))) {
      return fmt::format(
          "The barrier on line {} is not on every path between the two, as when a loop comes round "
          "again. Put a __syncthreads() on that path too, where every thread reaches it.",
          barrier);
    }
    return "Put a __syncthreads() between the two, where every thread of the block reaches it.";
  }

  std::string about_blocks() const {
    const bool has_atomic = is_atomic(writer_.site.role) || is_atomic(other_.site.role);
    if (has_atomic && (writer_.site.role == Role::write || other_.site.role == Role::write)) {
      return "Blocks run in any order. Give it its first value before the launch, with cudaMemset "
             "or another kernel, and leave any later change to a later launch.";
    }
    if (!program_.blocks_communicate)
      return "Blocks run in any order, and __syncthreads() does not reach across them.";
    return "Blocks run in any order. Finish the access that must come first in an earlier launch, "
           "or follow it with __threadfence() before an atomic or flag that the other block waits "
           "on.";
  }

  /// Its line, or 0.
  int barrier_between(int first_line, int last_line) const {
    const std::vector<Place>& places = program_.module->places;
    for (const Routine& routine : program_.routines) {
      for (const ptx::Statement& statement : routine.source->statements) {
        const Place& place = places[statement.place];
        // A second operand makes it a barrier for part of the block.
        if (ptx::is_barrier(statement) && statement.operands.size() != 2 &&
            place.line > first_line && place.line < last_line &&
            place.file == places[writer_.site.place].file)
          return place.line;
      }
    }
    return 0;
  }

  const Code& program_;
  const Conflict& conflict_;
  const Conflict::Side& writer_;
  const Conflict::Side& other_;
  std::vector<Coordinate> differences_;
  /// The writer's plain store, if it is one.
  std::optional<ptx::Flow> flow_;
  const ptx::Statement* store_ = nullptr;
  ptx::Update update_;
  bool is_async_ = false;
};

}  // namespace

std::string remedy_for(const Grid& grid, const Conflict& conflict) {
  const bool is_one_thread = conflict.earlier.thread == conflict.later.thread &&
                             conflict.earlier.block == conflict.later.block;
  return is_one_thread ? "" : Remedy(grid, conflict).advice();
}

}  // namespace warpjudge::emulator
