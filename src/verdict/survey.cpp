#include "verdict/survey.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "rocm/compatibility.h"
#include "support/ranges.h"
#include "verdict/gpu_check.h"

namespace gfxcheck {
namespace {

struct Attempt {
  const Release* release = nullptr;
  std::vector<Fault> faults;
  size_t errors = 0;
  /// It is not confirmed that the release reads the code's format.
  bool in_doubt = false;
};

Attempt attempt(const Inventory& inventory, const TargetId& gpu, const Release& release, Exempter& exempter) {
  const Machine machine{.gpus = {{.target = gpu}}};
  const std::vector<VisibleGpu> visible{{.physical = machine.gpus.front(), .reported = gpu}};
  Attempt result{&release, check_gpu(inventory, {machine, visible, 0, release}).faults};
  exempter.apply(result.faults, gpu);
  for (const Fault& fault : result.faults) {
    if (verdict_of(fault.finding) != Verdict::Pass) ++result.errors;
    if (fault.finding.code == Code::CodeObjectVersion && !fault.finding.exemption) result.in_doubt = true;
  }
  return result;
}

/// Those that are sure to load it; failing that, those that may.
std::vector<std::string> releases_that_load(const std::vector<Attempt>& attempts) {
  std::vector<std::string> sure;
  std::vector<std::string> doubtful;
  for (const Attempt& each : attempts) {
    if (each.errors == 0) (each.in_doubt ? doubtful : sure).push_back(each.release->name);
  }
  return sure.empty() ? doubtful : sure;
}

/// The newest of those with the fewest errors.
Attempt nearest_miss(std::vector<Attempt> attempts, const TargetId& gpu) {
  Attempt nearest = std::move(*std::min_element(
      attempts.rbegin(), attempts.rend(), [](const Attempt& a, const Attempt& b) { return a.errors < b.errors; }));
  for (Fault& fault : nearest.faults) {
    fault.finding.details.push_back({"judged for", fmt::format("{}, ROCm {}", short_name(gpu), nearest.release->name)});
  }
  return nearest;
}

std::vector<const Release*> releases_to_try(const std::vector<ReleaseChoice>& named) {
  std::vector<const Release*> releases;
  releases.reserve(all_releases().size());
  for (const ReleaseChoice& choice : named) releases.push_back(&choice.release);
  for (const Release& release : all_releases()) {
    if (named.empty() && !release.debian) releases.push_back(&release);
  }
  std::ranges::stable_sort(releases, {}, &Release::version);
  return releases;
}

/// If no GPU works, all that stops the one that comes nearest. Otherwise defects, as warnings; and damage, which fails
/// the check whichever GPU it is for.
std::vector<Fault> faults_to_report(std::vector<Attempt> misses, bool some_gpu_works) {
  std::vector<Fault> faults;
  const Attempt* nearest =
      some_gpu_works || misses.empty() ? nullptr : &*std::ranges::min_element(misses, {}, &Attempt::errors);
  for (Attempt& miss : misses) {
    for (Fault& fault : miss.faults) {
      const Code code = fault.finding.code;
      const bool is_defect = code == Code::UndefinedSymbol || code == Code::InvalidCodeObject ||
                             (code == Code::KernelLibraryMissing && !fault.is_gap);
      const bool is_damage = verdict_of(fault.finding) == Verdict::Unknown && code != Code::NotChecked;
      if (is_defect && some_gpu_works) fault.finding.severity = std::min(fault.finding.severity, Severity::Warning);
      if (&miss == nearest || is_defect || is_damage) faults.push_back(std::move(fault));
    }
  }
  return faults;
}

}  // namespace

std::vector<TargetId> candidate_gpus(const Inventory& inventory) {
  std::set<TargetId> targets;
  for (const InventoryFile& file : inventory.files) {
    if (file.contents->is_runtime()) continue;
    for (const LoadUnit& unit : file.contents->units) {
      for (const CodeObject& object : unit.objects) targets.insert(object.target);
    }
  }
  std::vector<TargetId> gpus;
  for (const Processor& processor : all_processors()) {
    if (processor.has(kGeneric)) continue;
    const TargetId usual = with_usual_features({std::string(processor.name)});
    std::set<TargetId> variants;
    for (const TargetId& code : targets) {
      if (relation_of(code, usual) >= Relation::Generic)
        variants.insert(with_usual_features({usual.processor, code.sramecc, code.xnack}));
    }
    if (variants.erase(usual) > 0) gpus.push_back(usual);
    gpus.insert(gpus.end(), variants.begin(), variants.end());
  }
  return gpus;
}

Survey survey_gpus(const Inventory& inventory, const std::vector<ReleaseChoice>& named_releases, Exempter& exempter) {
  std::vector<TargetId> gpus = candidate_gpus(inventory);
  const bool has_code =
      std::ranges::any_of(inventory.files, [](const InventoryFile& file) { return file.contents->has_gpu_code(); });
  // Code for no known processor is then shown up by any one of them.
  if (gpus.empty() && (has_code || !inventory.libraries.empty())) gpus.push_back({"gfx1100"});

  const std::vector<const Release*> releases = releases_to_try(named_releases);
  Survey survey;
  std::vector<Attempt> misses;
  for (const TargetId& gpu : gpus) {
    std::vector<Attempt> attempts;
    attempts.reserve(releases.size());
    for (const Release* release : releases) attempts.push_back(attempt(inventory, gpu, *release, exempter));
    if (const std::vector<std::string> loading = releases_that_load(attempts); !loading.empty()) {
      survey.rows.push_back({gpu, loading});
    } else {
      misses.push_back(nearest_miss(std::move(attempts), gpu));
    }
  }
  survey.faults = faults_to_report(std::move(misses), !survey.rows.empty());
  return survey;
}

}  // namespace gfxcheck
