#include "commands/triage/artifact.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "commands/check/check.h"
#include "io/input_error.h"
#include "support/ranges.h"
#include "support/text.h"
#include "triage/facts.h"

namespace gfxcheck {
namespace {

using triage::ReportedGpu;

// The GPU in question, and the others that a tool listed and no variable may have hidden, in the order of the text.
Machine reporters_machine(const triage::Facts& facts) {
  std::vector<const ReportedGpu*> gpus;
  for (const ReportedGpu& gpu : facts.machine.gpus) {
    if (&gpu == facts.gpu() || (gpu.listed && !facts.filters_gpus())) gpus.push_back(&gpu);
  }
  std::ranges::sort(gpus, {}, [](const ReportedGpu* gpu) { return std::pair(gpu->place.line, gpu->place.offset); });

  Machine machine{.origin = Machine::Origin::Snapshot, .wsl = !facts.override_works()};
  for (const ReportedGpu* gpu : gpus) {
    const int node = static_cast<int>(machine.gpus.size()) + 1;
    machine.gpus.push_back({.target = with_usual_features(gpu->target), .node = node});
  }
  const triage::ReportedVariable* override = facts.variable(triage::kFoldedOverride);
  if (override != nullptr && !override->value.empty() && facts.override_works()) {
    machine.environment.emplace(kOverrideVariable, override->value);
  }
  if (const triage::ReportedVariable* xnack = facts.variable("hsa_xnack")) {
    machine.environment.emplace("HSA_XNACK", xnack->value);
  }
  return machine;
}

// The table's name for the reporter's release, or for the one whose rules it borrows.
std::vector<std::string> reporters_release(const triage::Facts& facts) {
  std::vector<std::string> names;
  for (const Release& release : all_releases()) {
    if (facts.release && !release.debian && release.version <= facts.release->version) names = {release.name};
  }
  return names;
}

void reject_unreadable(const CheckReport& report) {
  const Finding* unreadable = find_where(report.findings, [](const Finding& finding) {
    return finding.severity == Severity::Error &&
           (finding.code == Code::UnreadableInput || finding.code == Code::CorruptInput);
  });
  if (unreadable != nullptr && report.verdict != Verdict::Fail)
    throw InputError(Problem::Kind::Unreadable, unreadable->message);
}

}  // namespace

triage::ArtifactVerdict check_artifact(const std::string& path, const triage::Facts& facts) {
  if (access(path.c_str(), R_OK) != 0) throw system_error(fmt::format("cannot open {}", path));
  const ReportedGpu* gpu = facts.gpu();
  if (gpu == nullptr) return {.note = fmt::format("{} was not checked, since the text names no GPU", path)};

  const CheckRequest request{.inputs = {.paths = {path}},
                             .releases = reporters_release(facts),
                             .machines = {reporters_machine(facts)},
                             .follow_into_system = false};
  const CheckReport report = run_check(request);
  reject_unreadable(report);

  // Another GPU's own lack of code is no failure: if it breaks this one, this one's result says so.
  const Result* result = find_where(report.results, [&](const Result& candidate) {
    return candidate.gpu.physical.target.processor == gpu->target.processor;
  });
  triage::ArtifactVerdict verdict{.failures = report.findings};
  if (result != nullptr) append(verdict.failures, result->findings);
  std::erase_if(verdict.failures, [](const Finding& finding) { return verdict_of(finding) != Verdict::Fail; });
  verdict.loads = result != nullptr && result->verdict == Verdict::Pass;

  const char* outcome = verdict.loads              ? "loads"
                        : verdict.failures.empty() ? "could not be checked in full"
                                                   : "will not load";
  verdict.note = fmt::format("{} {} on {}", path, outcome, gpu->target.processor);
  if (result != nullptr) {
    verdict.note +=
        fmt::format(" under ROCm {}{}", result->rocm.release.name, request.releases.empty() ? " (assumed)" : "");
  }
  if (facts.machine.doubtful) verdict.note += ", if that is the reporter's GPU";
  return verdict;
}

}  // namespace gfxcheck
