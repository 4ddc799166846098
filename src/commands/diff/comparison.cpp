#include "commands/diff/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "commands/diff/part_states.h"
#include "rules/code/input_rules.h"
#include "rules/machine/release_support.h"
#include "support/ranges.h"
#include "support/text.h"
#include "verdict/merge.h"
#include "verdict/survey.h"

namespace gfxcheck {
namespace {

Feature opposite(Feature feature) {
  if (feature == Feature::Any) return feature;
  return feature == Feature::On ? Feature::Off : Feature::On;
}

std::vector<TargetId> gpus_of_either(const Listing& before, const Listing& after) {
  std::set<TargetId> gpus;
  std::set<TargetId> targets;
  for (const Listing* side : {&before, &after}) {
    for (TargetId& gpu : candidate_gpus(*side->inventory)) gpus.insert(std::move(gpu));
    for (const ListedObject& listed : side->objects) {
      if (listed.file->contents->has_gpu_code()) targets.insert(listed.object->target);
    }
  }
  for (const TargetId& code : targets) {
    const bool newer_than_table = code.info() == nullptr && code.processor.starts_with("gfx");
    if (newer_than_table) gpus.insert(code);
    // Code that comes to fix a setting loses the GPUs with the other one, which no target names.
    for (const TargetId& gpu : std::set(gpus)) {
      if (gpu.info() == nullptr || (gpu.processor != code.processor && gpu.info()->generic != code.processor)) continue;
      gpus.insert(with_usual_features({gpu.processor, opposite(code.sramecc), code.xnack}));
      gpus.insert(with_usual_features({gpu.processor, code.sramecc, opposite(code.xnack)}));
    }
  }
  std::vector<TargetId> ordered(gpus.begin(), gpus.end());
  std::ranges::stable_sort(ordered, {},
                           [](const TargetId& gpu) { return std::pair(table_position(gpu), short_name(gpu)); });
  return ordered;
}

std::vector<const Release*> newest_first(const std::vector<Release>& named) {
  std::vector<const Release*> releases;
  for (const Release& release : named.empty() ? all_releases() : std::span(named)) {
    if (!named.empty() || !release.debian) releases.push_back(&release);
  }
  std::ranges::sort(releases, std::greater(),
                    [](const Release* each) { return std::pair(each->version, each->debian); });
  return releases;
}

GpuChange::Kind kind_of(const GpuChange& change) {
  using enum GpuChange::Kind;
  const auto is_kept = [&](const std::string& release) { return has(change.new_releases, release); };
  if (!std::ranges::all_of(change.old_releases, is_kept)) return change.new_releases.empty() ? Lost : ReleasesLost;
  if (!change.lost_releases.empty()) return PartLost;
  if (change.old_releases == change.new_releases) return Same;
  return change.old_releases.empty() ? Gained : ReleasesGained;
}

/// The faults of the new build that make some part worse than it was.
std::vector<PartFault> new_faults(const PartStates& before, PartStates after, const TargetId& gpu) {
  const bool all_gone = before.anything_loads && !after.anything_loads;
  std::vector<PartFault> faults;
  for (PartFault& part_fault : after.faults) {
    const auto was_better = [&](PartId part) { return before.of_part[part] < part_fault.state; };
    if (std::ranges::any_of(part_fault.parts, was_better)) faults.push_back(std::move(part_fault));
  }
  const bool is_explained = std::ranges::count(faults, PartState::Broken, &PartFault::state) > 0;
  if (!is_explained && (all_gone || (before.whole_loads() && !after.whole_loads()))) {
    faults.push_back({whole_fault(
        {.code = Code::TargetMissing, .message = fmt::format("no code that loads on {} is left", short_name(gpu))})});
  }
  return faults;
}

class Comparison {
 public:
  Comparison(const Inventory& before, const Inventory& after, const MatchedParts& parts)
      : new_inventory_(after), before_(before, parts.before, parts.count), after_(after, parts.after, parts.count) {}

  GpuChange compare(const TargetId& gpu, const std::vector<const Release*>& releases) {
    GpuChange change{gpu};
    // A cause is told once, as the newest release that it affects shows it.
    std::set<std::tuple<Code, PartState, std::vector<ShownPath>>> told;
    for (const Release* release : releases) {
      const auto unsupported = check_release_support(gpu, *release);
      if (unsupported && verdict_of(*unsupported) == Verdict::Fail) continue;
      const PartStates before = before_.judge(gpu, *release);
      PartStates after = after_.judge(gpu, *release);
      anything_loaded_ = anything_loaded_ || before.anything_loads;
      if (before.whole_loads() && before.anything_loads) change.old_releases.push_back(release->name);
      if (after.whole_loads() && after.anything_loads) change.new_releases.push_back(release->name);
      if (!before.anything_loads) continue;

      std::vector<Fault> faults;
      const auto told_before = told;
      for (PartFault& part_fault : new_faults(before, std::move(after), gpu)) {
        Finding& finding = part_fault.fault.finding;
        if (part_fault.state == PartState::Broken) {
          add_unique(change.lost_releases, release->name);
          finding.severity = Severity::Error;
        }
        // It differs from release to release, and the finding stands for several.
        finding.symptom.reset();
        const auto cause = told.emplace(finding.code, part_fault.state, finding.paths).first;
        if (!told_before.contains(*cause)) faults.push_back(std::move(part_fault.fault));
      }
      if (faults.empty()) continue;
      losses_.push_back({.gpu = {.physical = {.target = gpu}, .reported = gpu},
                         .rocm = {*release, release->name},
                         .findings = merge_faults(faults, new_inventory_, release)});
    }
    for (auto* list : {&change.old_releases, &change.new_releases, &change.lost_releases}) std::ranges::reverse(*list);
    change.kind = kind_of(change);
    return change;
  }

  void finish(DiffReport& report) && {
    for (const Result& loss : losses_) report.verdict = std::max(report.verdict, verdict_of(loss.findings));
    report.losses = std::move(losses_);
    if (anything_loaded_) return;
    report.findings.push_back(
        {.code = Code::NotChecked,
         .severity = Severity::Warning,
         .message = "nothing of the old build loads on these GPUs and releases, so there was nothing to lose"});
  }

 private:
  const Inventory& new_inventory_;
  Build before_;
  Build after_;
  std::vector<Result> losses_;
  bool anything_loaded_ = false;
};

std::vector<Finding> reading_problems(const Inventory& inventory) {
  std::vector<Finding> findings = all_problems(inventory);
  for (Fault& fault : check_inputs(inventory)) {
    if (fault.finding.code == Code::NotChecked) findings.push_back(std::move(fault.finding));
  }
  return findings;
}

}  // namespace

DiffReport compare(const Listing& before, const Listing& after, const DiffScope& scope) {
  DiffReport report{.findings = reading_problems(*before.inventory)};
  append(report.findings, reading_problems(*after.inventory));
  report.verdict = verdict_of(report.findings);
  if (report.verdict != Verdict::Pass) return report;

  MatchedParts parts = match_parts(*before.inventory, *after.inventory);
  Comparison comparison(*before.inventory, *after.inventory, parts);
  const std::vector<const Release*> releases = newest_first(scope.releases);
  for (const TargetId& gpu : scope.gpus.empty() ? gpus_of_either(before, after) : scope.gpus) {
    GpuChange change = comparison.compare(gpu, releases);
    const bool never_loads = change.kind == GpuChange::Kind::Same && change.old_releases.empty();
    if (!never_loads || !scope.gpus.empty()) report.gpus.push_back(std::move(change));
  }
  std::move(comparison).finish(report);
  report.targets = compare_targets(before, after, scope.gpus);
  report.files_gone = std::move(parts.files_gone);
  return report;
}

}  // namespace gfxcheck
