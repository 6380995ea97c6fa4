#include "harness/judge/hints/traits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/base/limits.hpp"
#include "harness/base/strings.hpp"
#include "harness/compile/names.hpp"
#include "harness/ptx/flow.hpp"
#include "harness/ptx/parse.hpp"
#include "harness/ptx/write.hpp"

namespace warpjudge::hints {
namespace {

/// An unrolled loop repeats an access, and each look at one may go through the whole function.
constexpr int max_looks = 64;

/// A kernel and the functions that it calls.
struct KernelCode {
  std::string name;
  const ptx::Module* module = nullptr;
  std::vector<const ptx::Function*> functions;

  template <typename Predicate>
  const ptx::Statement* find(Predicate holds) const {
    for (const ptx::Function* function : functions) {
      const auto found = std::ranges::find_if(function->statements, holds);
      if (found != function->statements.end()) return &*found;
    }
    return nullptr;
  }
  bool mentions(std::string_view text) const {
    return std::ranges::any_of(functions,
                               [&](const auto* each) { return contains(each->text, text); });
  }
  const Place& place_of(const ptx::Statement& statement) const {
    return module->places.at(statement.place);
  }
};

/// Each once, in the order of their last launches.
std::vector<KernelCode> launched_in(const std::vector<ptx::Module>& modules,
                                    const CaseReport& report) {
  std::multimap<std::string, std::pair<const ptx::Module*, std::string>> symbols;
  for (const ptx::Module& module : modules) {
    for (const ptx::Function& function : module.functions) {
      if (function.is_kernel) symbols.insert({short_name(function.name), {&module, function.name}});
    }
  }
  std::vector<KernelCode> kernels;
  for (const LaunchReport& each : report.launches) {
    // A kernel that is launched again moves to the end.
    const auto again = std::stable_partition(
        kernels.begin(), kernels.end(),
        [&](const KernelCode& kernel) { return kernel.name != each.launch.kernel; });
    if (again != kernels.end()) continue;
    for (auto [at, end] = symbols.equal_range(each.launch.kernel); at != end; ++at) {
      const auto& [module, symbol] = at->second;
      KernelCode& kernel = kernels.emplace_back(KernelCode{at->first, module});
      for (const std::string& name : ptx::reachable(*module, {symbol})) {
        if (const ptx::Function* function = module->function(name))
          kernel.functions.push_back(function);
      }
    }
  }
  return kernels;
}

bool is_across_lanes(const ptx::Statement& statement) {
  return std::ranges::any_of(
      split("shfl vote match redux wmma mma bar.warp", ' '),
      [&](std::string_view start) { return statement.opcode.starts_with(start); });
}

bool writes_global(const ptx::Statement& statement) {
  const std::string& opcode = statement.opcode;
  if (opcode.starts_with("cp.") && contains(opcode, ".bulk")) return true;
  return (ptx::is_store(statement) || ptx::is_atomic(statement) || contains(opcode, ".store")) &&
         !contains(opcode, ".shared");
}

/// Of a load or a store, such as 16 for "st.global.v4.f32". 0 if it is of some other kind.
std::int64_t bytes_moved_by(const std::string& opcode) {
  const int lanes = contains(opcode, ".v4.") ? 4 : contains(opcode, ".v2.") ? 2 : 1;
  for (const int bits : {8, 16, 32, 64}) {
    if (opcode.ends_with(fmt::to_string(bits))) return lanes * bits / 8;
  }
  return 0;
}

/// 0 for anything but a vector store to global memory.
std::int64_t vector_bytes_of(const std::string& opcode) {
  const bool is_vector = contains(opcode, ".v4.") || contains(opcode, ".v2.");
  return opcode.starts_with("st.global") && is_vector ? bytes_moved_by(opcode) : 0;
}

/// Nothing if a loop, a call or a wider instruction could read more.
std::optional<Traits::Reads> bound_on_reads(const KernelCode& kernel) {
  if (kernel.functions.size() != 1 || kernel.mentions("cp.async") || kernel.mentions("wmma"))
    return std::nullopt;
  const std::vector<ptx::Statement>& statements = kernel.functions.front()->statements;
  Traits::Reads reads;
  std::optional<std::size_t> last_read;
  for (std::size_t i = 0; i < statements.size(); ++i) {
    const ptx::Statement& statement = statements[i];
    if (ptx::is_load(statement) && !contains(statement.opcode, ".shared")) {
      if (!last_read) reads.place = kernel.place_of(statement);
      reads.bytes += bytes_moved_by(statement.opcode);
      last_read = i;
    }
    for (const ptx::Operand& operand : statement.operands) {
      const bool goes_back =
          operand.kind == ptx::Operand::Kind::label && operand.value <= last_read;
      if (goes_back || operand.kind == ptx::Operand::Kind::label_list) return std::nullopt;
    }
  }
  return reads;
}

bool scales_block_by_parameter(const ptx::Flow& flow, const ptx::Slice& index) {
  int looks_left = max_looks;
  return std::ranges::any_of(index.statements, [&](const ptx::Statement* step) {
    const bool multiplies = step->opcode.starts_with("mul") || step->opcode.starts_with("mad");
    if (!multiplies || step->operands.size() < 3 || --looks_left < 0) return false;
    ptx::Slice block = flow.slice(step->operands[1]);
    ptx::Slice factor = flow.slice(step->operands[2]);
    if (factor.reads("%ctaid.x")) std::swap(block, factor);
    return block.reads("%ctaid.x") && !block.reads("%tid") && factor.has({"ld.param"});
  });
}

void read_kernel(const KernelCode& kernel, Traits& traits) {
  traits.reads_y = kernel.mentions("%tid.y") || kernel.mentions("%ctaid.y");
  for (const char axis : {'x', 'y', 'z'}) {
    if (!kernel.mentions(fmt::format("%tid.{}", axis)) && !kernel.mentions("%laneid"))
      traits.unread.insert(fmt::format("threadIdx.{}", axis));
    if (!kernel.mentions(fmt::format("%ctaid.{}", axis)))
      traits.unread.insert(fmt::format("blockIdx.{}", axis));
  }
  traits.meeting = kernel.find(ptx::is_barrier) != nullptr   ? "barrier"
                   : kernel.mentions("shfl.")                ? "shuffle"
                   : kernel.find(is_across_lanes) != nullptr ? "warp-wide operation"
                                                             : "";
  // Without a barrier, threads may still count on each other by running in step.
  if (traits.meeting.empty() && kernel.mentions(".shared."))
    traits.meeting = "use of shared memory";
  traits.has_atomic = kernel.find(ptx::is_atomic) != nullptr;
  bool writes_by_block = false;
  for (const ptx::Function* function : kernel.functions) {
    const ptx::Flow flow(*function);
    std::vector<ptx::Operand> addresses;
    for (const ptx::Statement& statement : function->statements) {
      if (!writes_global(statement) || ptx::address_of(statement) == nullptr) continue;
      traits.vector_bytes = std::max(traits.vector_bytes, vector_bytes_of(statement.opcode));
      addresses.push_back(*ptx::address_of(statement));
    }
    const ptx::Slice index = flow.slice(addresses);
    writes_by_block |= index.reads("%ctaid") || index.has_load();
    traits.has_block_for_each_row |= scales_block_by_parameter(flow, index);
  }
  traits.writes_by_thread_alone = !writes_by_block && kernel.find(writes_global) != nullptr;
}

/// Whether a global load at this place can reach another thread, by its value or by a branch on it.
bool feeds_others(const KernelCode& kernel, const ptx::Flow& flow, const Place& place) {
  std::vector<ptx::Operand> passed;
  for (const ptx::Statement& statement : flow.function.statements) {
    if (ptx::is_async_copy(statement) && kernel.place_of(statement) == place) return true;
    if (statement.guard) passed.push_back(*statement.guard);
    const bool keeps =
        statement.opcode.starts_with("st.") && !contains(statement.opcode, ".global");
    if ((keeps || is_across_lanes(statement) || ptx::is_barrier(statement)) &&
        !statement.operands.empty())
      passed.insert(passed.end(), statement.operands.begin() + 1, statement.operands.end());
  }
  return std::ranges::any_of(flow.slice(passed).statements, [&](const ptx::Statement* source) {
    return ptx::is_load(*source) && kernel.place_of(*source) == place;
  });
}

bool is_clamped(const ptx::Flow& flow, const ptx::Statement& access) {
  std::vector<ptx::Operand> addresses = access.operands;
  std::erase_if(addresses,
                [](const auto& each) { return each.kind != ptx::Operand::Kind::address; });
  return flow.slice(addresses).has({"min", "selp"});
}

void read_fault(const KernelCode& kernel, const Place& place, Traits& traits) {
  int looks_left = max_looks;
  traits.is_checked = true;
  for (const ptx::Function* function : kernel.functions) {
    const ptx::Flow flow(*function);
    traits.feeds_others |= feeds_others(kernel, flow, place);
    for (const ptx::Statement& statement : function->statements) {
      const bool is_copy = ptx::is_async_copy(statement);
      if (kernel.place_of(statement) != place ||
          !(is_copy || writes_global(statement) ||
            (ptx::is_load(statement) && !contains(statement.opcode, ".shared"))) ||
          --looks_left < 0)
        continue;
      const ptx::Slice guards = flow.guards_of(statement);
      traits.is_checked &=
          !function->is_kernel || guards.reads("%tid") || is_clamped(flow, statement);
      traits.tests_equality |= guards.has({"setp.eq", "setp.ne"});
    }
  }
}

void find_additions(const KernelCode& kernel, Traits& traits) {
  for (const ptx::Function* function : kernel.functions) {
    const ptx::Flow flow(*function);
    int looks_left = max_looks;
    for (const ptx::Statement& statement : function->statements) {
      if (!writes_global(statement) || --looks_left < 0) continue;
      if (ptx::is_atomic(statement) && contains(statement.opcode, ".add"))
        traits.atomic_additions.push_back(kernel.place_of(statement));
      const ptx::Update update = flow.update_by(statement);
      if (update.adds) traits.additions.push_back(kernel.place_of(*update.load));
    }
  }
}

}  // namespace

Traits traits_of(const Program& program, const Declaration& entry, const CaseReport& report) {
  const std::string& host = program.native ? program.native->executable : program.host_ptx;
  Traits traits{.copies = contains(host, "cudaMemcpy") || contains(host, "cudaMemset"),
                .is_bare = entry.is_kernel};
  if (report.launches.empty()) return traits;
  std::vector<ptx::Module> modules;
  for (const Image* image : program.images()) modules.push_back(ptx::parse(image->ptx));
  const std::vector<KernelCode> kernels = launched_in(modules, report);
  if (kernels.empty()) return traits;
  const bool has_every_launch = report.launches.size() < limits::launches_shown;
  traits.never_writes =
      has_every_launch && std::ranges::none_of(kernels, [](const KernelCode& kernel) {
        return kernel.find(writes_global) != nullptr;
      });

  const auto fault = std::ranges::find(report.findings, Verdict::memory_error, &Finding::verdict);
  const auto at_fault = std::ranges::find_if(kernels, [&](const KernelCode& kernel) {
    return fault != report.findings.end() && kernel.find([&](const ptx::Statement& statement) {
      return kernel.place_of(statement) == fault->place;
    }) != nullptr;
  });
  read_kernel(at_fault != kernels.end() ? *at_fault : kernels.back(), traits);
  if (at_fault != kernels.end()) read_fault(*at_fault, fault->place, traits);
  for (const KernelCode& kernel : kernels) {
    find_additions(kernel, traits);
    // Instances of one template share a name, and so cannot be told apart.
    const std::optional<Traits::Reads> reads = bound_on_reads(kernel);
    if (reads && std::ranges::count(kernels, kernel.name, &KernelCode::name) == 1)
      traits.bounded_reads[kernel.name] = *reads;
  }
  return traits;
}

}  // namespace warpjudge::hints
