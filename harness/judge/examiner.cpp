#include "harness/judge/examiner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/judge/coverage.hpp"
#include "harness/judge/samples.hpp"

namespace warpjudge {
namespace {

/// For each extra run that settles a hint. It does not count against the submission.
constexpr double witness_seconds = 0.1;

Finding time_limit_finding(double seconds, Place place) {
  return {.verdict = Verdict::time_limit,
          .kind = "time_limit",
          .place = std::move(place),
          .message =
              fmt::format("the submission is still running at the time limit of {:g} s", seconds),
          .hint = "Look for a loop that never ends. --time-limit allows longer."};
}

/// True if the worker cannot be used again, and the buffers hold nothing worth checking.
bool is_fault(Verdict verdict) { return verdict > Verdict::data_race; }

}  // namespace

Examiner::Examiner(Venue& venue, const Plan& plan, const ProblemKernels& kernels)
    : venue_(venue), plan_(plan) {
  auto [device, is_gpu] = venue.open_judge_device();
  has_shared_buffers_ = is_gpu == venue.is_gpu() && !venue.forces_copies();
  oracle_.emplace(std::move(device), is_gpu, kernels);
}

void Examiner::stage(std::size_t index, bool for_estimate) {
  link_.reset();
  oracle_->stage(plan_.cases[index], for_estimate);
  if (!worker_) {
    worker_ = venue_.start_worker();
    worker_->load(plan_.setup);
  }
  link_.emplace(*oracle_, *worker_, has_shared_buffers_ || for_estimate);
  if (!link_->is_shared()) has_shared_buffers_ = false;
}

std::optional<RunReply> Examiner::call(std::size_t index, const Draw& draw, double seconds) {
  const Case& of_case = plan_.cases[index];
  oracle_->prepare(draw);
  link_->send();
  return worker_->run({call_arguments(plan_.fit, of_case), covering_launch(of_case, plan_.block),
                       draw.sample > 0, std::max(seconds, 0.0)});
}

CaseReport Examiner::check(std::size_t index, double& seconds_left) {
  hints::Trial trial = try_case(index, seconds_left);
  hints::explain(plan_, index, trial, [&](std::size_t witness) {
    double seconds = witness_seconds;
    return try_case(witness, seconds);
  });
  return std::move(trial.report);
}

hints::Trial Examiner::try_case(std::size_t index, double& seconds_left) {
  stage(index, false);
  double microseconds = 0;
  CaseReport report = run_and_check(index, {plan_.seed, static_cast<std::uint32_t>(index)},
                                    seconds_left, microseconds);
  return {std::move(report), std::exchange(wrong_, {})};
}

CaseReport Examiner::run_and_check(std::size_t index, const Draw& draw, double& seconds_left,
                                   double& microseconds) {
  CaseReport report{.status = CaseReport::Status::graded};
  if (std::optional<RunReply> reply = call(index, draw, seconds_left)) {
    seconds_left -= reply->seconds;
    microseconds = reply->run.microseconds;
    report.findings = std::move(reply->run.findings);
    report.printed = std::move(reply->run.output);
    for (const LaunchRecord& launch : reply->run.launches) {
      report.launches.push_back({launch, coverage_of(launch, plan_.cases[index])});
    }
  } else {
    report.findings.push_back({.verdict = Verdict::time_limit});
  }
  for (Finding& finding : report.findings) {
    if (finding.verdict != Verdict::time_limit) continue;
    seconds_left = 0;
    if (!venue_.is_gpu() || finding.message.empty()) {
      finding = time_limit_finding(plan_.time_limit_seconds, finding.place);
    }
  }

  // A failed runtime call does not stop the run, so its kernels may still have strayed.
  report.verdict = verdict_of(report.findings);
  const bool only_calls_failed = std::ranges::all_of(report.findings, [](const Finding& finding) {
    return !is_fault(finding.verdict) || finding.kind == Refusal().kind;
  });
  if (only_calls_failed) {
    check_outputs(report);
  } else {
    link_.reset();
    worker_.reset();
    oracle_->device().take_findings();
  }
  return report;
}

void Examiner::check_outputs(CaseReport& report) {
  for (Finding& finding : link_->receive()) report.findings.push_back(std::move(finding));
  report.verdict = verdict_of(report.findings);
  if (is_fault(report.verdict)) return;

  if (plan_.shows_outputs) {
    for (const Oracle::Buffer& buffer : oracle_->buffers()) {
      const BufferSpec& spec = buffer.binding.spec;
      if (!spec.read_only)
        report.outputs.push_back({spec.name, spec.shape, oracle_->download(buffer)});
    }
  }
  wrong_ = oracle_->check();
  if (wrong_.empty()) return;
  report.mismatches = summarise(plan_.signature(), wrong_);
  for (Finding& finding : report.findings) {
    if (!is_forgivable(finding.kind)) continue;
    finding.severity = Severity::error;
    finding.verdict = Verdict::runtime_error;
  }
  report.verdict = std::max(Verdict::wrong_answer, verdict_of(report.findings));
}

Examiner::Timed Examiner::time(std::size_t index) {
  return venue_.is_gpu() ? measure(index) : estimate(index);
}

Timing Examiner::timing_of(std::size_t index) const {
  const Case& of_case = plan_.cases[index];
  return {.case_index = index,
          .sizes = plan_.sizes(index),
          .bytes = of_case.bytes,
          .operations = of_case.operations};
}

Examiner::Timed Examiner::measure(std::size_t index) {
  stage(index, false);
  const Clock::time_point start = Clock::now();
  Samples samples;
  CaseReport report;
  for (std::uint32_t run = 1; !samples.are_enough(seconds_since(start)); ++run) {
    double seconds = plan_.time_limit_seconds;
    double microseconds = 0;
    report = run_and_check(index, {plan_.seed, static_cast<std::uint32_t>(index), run}, seconds,
                           microseconds);
    if (report.has_failed()) return {std::nullopt, std::move(report)};
    if (run > Samples::warm_ups) samples.add(microseconds);
  }
  Timing timing = timing_of(index);
  timing.median_us = samples.quantile(0.5);
  timing.min_us = samples.quantile(0);
  timing.p90_us = samples.quantile(0.9);
  timing.samples = samples.size();
  return {std::move(timing), std::move(report)};
}

Examiner::Timed Examiner::estimate(std::size_t index) {
  constexpr double budget_seconds = 1;
  stage(index, true);
  Run run =
      call(index, {plan_.seed, static_cast<std::uint32_t>(index), 1}, budget_seconds).value().run;
  CaseReport report{.status = CaseReport::Status::unchecked, .findings = std::move(run.findings)};
  if (verdict_of(report.findings) != Verdict::accepted) {
    link_.reset();
    worker_.reset();
    return {std::nullopt, std::move(report)};
  }
  for (const LaunchRecord& launch : run.launches) {
    report.launches.push_back({launch, coverage_of(launch, plan_.cases[index])});
  }
  Timing timing = timing_of(index);
  timing.median_us = timing.min_us = timing.p90_us = run.microseconds;
  return {std::move(timing), std::move(report)};
}

}  // namespace warpjudge
