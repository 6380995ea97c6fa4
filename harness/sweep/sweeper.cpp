#include "harness/sweep/sweeper.hpp"

#include <algorithm>

#include "harness/judge/run/audit.hpp"
#include "harness/problem/custom_case.hpp"
#include "harness/result/summary.hpp"

namespace warpjudge {
namespace {

/// What the emulator checks in a few tenths of a second: a Hadamard product of 1024 × 1024, or a
/// matrix product of 256 × 256.
constexpr Budget emulator_budget{16 << 20, 40e6};
constexpr Budget race_budget{256 << 10, 1e6};
constexpr double race_seconds = 0.2;
/// Less than a verdict's, since a sweep has many points.
constexpr double sampling_seconds = 0.1;

const Finding* refused_launch(const CaseReport& report) {
  const auto found = std::ranges::find_if(report.findings, [](const Finding& finding) {
    return finding.kind == FindingKind::launch_failed ||
           (finding.kind == FindingKind::failed_call && finding.is_of_launch);
  });
  return found == report.findings.end() || report.verdict != Verdict::runtime_error ? nullptr
                                                                                    : &*found;
}

std::string why_it_failed(const CaseReport& report) {
  if (const Finding* launch = refused_launch(report)) return describe(*launch);
  const bool is_wrong = report.verdict == Verdict::wrong_answer && report.mismatches;
  return is_wrong ? describe(*report.mismatches) : describe(gravest(report.findings));
}

}  // namespace

Sweeper::Sweeper(Machine& machine, const SweepRequest& request, const Variants& variants,
                 std::uint64_t seed)
    : machine_(machine),
      variants_(variants),
      plan_(make_plan(variants.problem(), {&variants.signature()}, {}, machine.session().card(),
                      request.options, seed)) {
  const std::vector<Case> own = std::exchange(plan_.cases, {});
  for (const std::string& size : request.sizes) index_of(case_of_size(plan_.signature(), size));
  for (const std::size_t index : std::exchange(plan_.timed, {})) {
    if (request.sizes.empty()) index_of(own[index]);
  }
  if (plan_.cases.empty()) {
    throw Error(Verdict::invalid_request, "all the problem's cases are hidden, so give --size");
  }
  plan_.test_count = 0;
  plan_.sampling_seconds = sampling_seconds;

  checked_.resize(plan_.cases.size());
  for (std::size_t i = 0; i < checked_.size(); ++i) {
    checked_[i] = machine.session().is_gpu() ? i : stand_in(i, emulator_budget);
  }
  if (machine.second_opinion() != nullptr) small_ = stand_in(checked_.size() - 1, race_budget);
  kernels_.emplace(plan_.signature(), plan_.cases, plan_.setup.card, machine.session().is_gpu());
}

std::size_t Sweeper::index_of(Case of_case) {
  plan_.cases.push_back(std::move(of_case));
  const std::string sizes = to_string(plan_.sizes(plan_.cases.size() - 1));
  std::size_t index = 0;
  while (to_string(plan_.sizes(index)) != sizes) ++index;
  if (index + 1 < plan_.cases.size()) plan_.cases.pop_back();
  return index;
}

std::size_t Sweeper::stand_in(std::size_t index, Budget budget) {
  std::optional<Case> smaller = stand_in_for(plan_.signature(), plan_.cases[index], budget);
  return smaller ? index_of(std::move(*smaller)) : index;
}

std::size_t Sweeper::point_count() const {
  std::size_t settings = 0;
  for (const Variant& variant : variants_.all()) settings += variant.blocks.size();
  return settings * checked_.size();
}

void Sweeper::run(const std::function<void(Point)>& deliver) {
  for (const Variant& variant : variants_.all()) {
    for (const std::optional<Dim3>& block : variant.blocks) {
      if (variant.entry_point) load(variant, block);
      for (std::size_t i = 0; i < checked_.size(); ++i) {
        Point point{.problem = variants_.problem().name,
                    .sizes = sizes_of(plan_.signature(), plan_.cases[i]),
                    .block = block,
                    .values = variant.values,
                    .verdict = variant.failure.verdict,
                    .message = describe(variant.failure)};
        try {
          if (variant.entry_point) examine(i, point);
        } catch (const GpuUnusable&) {
          throw;
        } catch (const Error& error) {
          // Such as a size that the card has no room for.
          if (error.verdict() != Verdict::judge_error) throw;
          point.verdict = error.verdict();
          point.message = error.what();
          runner_.reset();
        }
        deliver(std::move(point));
      }
    }
  }
}

void Sweeper::load(const Variant& variant, std::optional<Dim3> block) {
  plan_.block = block.value_or(plan_.signature().block);
  if (block == variant.blocks.front()) {
    plan_.entry_point = *variant.entry_point;
    plan_.setup.program = variant.program;
    plan_.setup.entry = plan_.entry_point.entry;
    if (runner_) runner_->forget_program();
    if (emulator_) emulator_->forget_program();
  }
  results_.clear();
  race_.reset();
  if (!small_) return;
  // A GPU may survive a race at every size. The emulator's other findings may hold only at its own.
  if (!emulator_) emulator_.emplace(*machine_.second_opinion(), plan_, *kernels_);
  double seconds = race_seconds;
  CaseReport report = emulator_->check(*small_, seconds);
  if (report.verdict == Verdict::data_race) race_ = std::move(report);
}

const CaseReport& Sweeper::check(std::size_t index) {
  if (!results_.contains(index)) {
    double seconds = plan_.time_limit_seconds;
    results_.emplace(index, runner_->check(index, seconds));
  }
  return results_.at(index);
}

void Sweeper::examine(std::size_t index, Point& point) {
  if (race_) return mark(point, index, *small_, *race_);
  if (!runner_) runner_.emplace(machine_.session(), plan_, *kernels_);
  const CaseReport& checked = check(checked_[index]);
  mark(point, index, checked_[index], checked);
  if (checked.has_failed()) return;

  CaseRunner::Timed timed = runner_->time(index);
  if (timed.report.has_failed()) return mark(point, index, index, timed.report);
  point.launches = std::move(timed.report.launches);
  if (timed.timing && checked_[index] != index && skips_work(plan_, *timed.timing)) {
    point.verdict = Verdict::unsupported;
    point.message = "no estimate: " + std::string(skipped_work);
    return;
  }
  point.timing = std::move(timed.timing);
  if (point.timing) return;
  // A sampled run proves nothing, so this is neither a pass nor a fail.
  point.verdict = Verdict::unsupported;
  point.message = "no estimate, because the sampled run stopped: " + why_it_failed(timed.report);
}

void Sweeper::mark(Point& point, std::size_t index, std::size_t run_at,
                   const CaseReport& report) const {
  point.verdict = report.verdict;
  point.cannot_launch = refused_launch(report) != nullptr;
  if (report.has_failed()) point.message = why_it_failed(report);
  point.checked_at.clear();
  if (run_at == index) {
    point.launches = report.launches;
  } else {
    point.checked_at = sizes_of(plan_.signature(), plan_.cases[run_at]);
  }
}

}  // namespace warpjudge
