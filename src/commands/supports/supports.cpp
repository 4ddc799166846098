// The inputs are read once, for every GPU. Each GPU is then judged by the very code that `check` runs, and its results
// under the releases are boiled down to a row.
#include "commands/supports/supports.h"

#include <algorithm>
#include <array>
#include <set>

#include "commands/supports/limit_names.h"
#include "machine/sources.h"
#include "rocm/product.h"
#include "rules/code/need_rules.h"
#include "support/ranges.h"
#include "support/usage_error.h"
#include "support/workers.h"
#include "verdict/judge.h"
#include "verdict/survey.h"

namespace gfxcheck {
namespace {

/// Each with its usual settings first, then with the others that code may be built for.
std::vector<Machine> every_kind_of_gpu() {
  std::vector<Machine> machines;
  for (const Processor& processor : all_processors()) {
    if (processor.has(kGeneric)) continue;
    for (const Feature sramecc : {Feature::Any, Feature::Off}) {
      for (const Feature xnack : {Feature::Any, Feature::On}) {
        if ((sramecc == Feature::Off && !processor.has(kSramecc)) || (xnack == Feature::On && !processor.has(kXnack)))
          continue;
        machines.push_back({.gpus = {{.target = with_usual_features({std::string(processor.name), sramecc, xnack})}}});
      }
    }
  }
  return machines;
}

bool has_usual_settings(const TargetId& gpu) { return gpu == with_usual_features({gpu.processor}); }

/// Whether people will look for it in the table even if no file has code for it.
bool is_current(const TargetId& gpu) {
  const Processor& processor = *gpu.info();
  return has_usual_settings(gpu) && all_releases().back().knows(processor) && !processor.family.starts_with("gcn") &&
         !processor.has(kSinceUnconfirmed) && !product_series(processor.name).empty();
}

bool is_unread(const Finding& finding) {
  return verdict_of(finding) == Verdict::Unknown && finding.code != Code::NotChecked;
}

/// A warning that the release may not take the code or the GPU.
bool is_doubt(const Finding& finding) {
  return finding.severity == Severity::Warning && !finding.exemption &&
         has(std::array{Code::CodeObjectVersion, Code::RuntimeTooOld, Code::RuntimeTooNew}, finding.code);
}

SupportStatus status_allowed_by(const Finding& finding) {
  if (verdict_of(finding) == Verdict::Fail) return SupportStatus::No;
  if (verdict_of(finding) == Verdict::Unknown) return SupportStatus::Unknown;
  const bool is_exempt_error = finding.exemption && finding.severity == Severity::Error;
  return is_exempt_error || !finding.lost_part.empty() ? SupportStatus::Partly : SupportStatus::Works;
}

/// One GPU under one release.
struct Judged {
  ReleaseChoice rocm;
  SupportStatus status = SupportStatus::Works;
  std::string override_value;
  bool is_in_doubt = false;
  /// Those that limit it.
  std::vector<Finding> findings;

  auto rank() const { return std::tuple(status, !is_in_doubt, -static_cast<std::ptrdiff_t>(findings.size())); }
};

Judged boil_down(const Result& result, const std::vector<Finding>& general) {
  Judged judged{result.rocm};
  for (const Finding& finding : result.findings) {
    const Fix* fix = find_where(finding.fixes, [](const Fix& each) { return each.risk == OverrideRisk::Safe; });
    if (fix != nullptr && verdict_of(finding) == Verdict::Fail) judged.override_value = fix->value;
  }
  const auto take = [&](const Finding& finding, SupportStatus status) {
    judged.status = std::min(judged.status, status);
    judged.is_in_doubt = judged.is_in_doubt || is_doubt(finding);
    if (status != SupportStatus::Works || is_doubt(finding)) judged.findings.push_back(finding);
  };
  // An override is offered only if the GPU's whole check passes with it, so it lifts all of the GPU's findings.
  const SupportStatus least = judged.override_value.empty() ? SupportStatus::No : SupportStatus::Override;
  for (const Finding& finding : result.findings) take(finding, std::max(status_allowed_by(finding), least));
  for (const Finding& finding : general) take(finding, status_allowed_by(finding));
  return judged;
}

bool brings_runtime(const Inventory& inventory, const Question& question) {
  return question.releases.empty() && (inventory.runtime || !inventory.root_runtimes.empty());
}

Machine posing_with(Machine machine, const std::string& override_value) {
  machine.environment[std::string(kOverrideVariable)] = override_value;
  return machine;
}

std::vector<std::string> oldest_first(std::vector<std::string> releases) {
  std::ranges::sort(releases, {}, [](const std::string& name) { return std::pair(parse_rocm_version(name), name); });
  return releases;
}

/// Makes the row of one GPU.
class RowMaker {
 public:
  RowMaker(const Inventory& inventory, const Question& question, const Machine& machine)
      : inventory_(inventory), question_(question), machine_(machine) {}

  SupportRow make(const LimitNames& names) {
    // Under the releases that were named, or else under the one that `check` would choose.
    std::vector<Judged> all = judge_under(machine_, question_.releases);
    const Judged chosen = all.front();
    const std::vector<ReleaseChoice> others = other_releases(chosen.rocm.release);
    const bool is_decided = brings_runtime(inventory_, question_);
    const bool needs_others =
        !is_decided || (chosen.status != SupportStatus::No && chosen.status != SupportStatus::Override);
    if (needs_others && !others.empty()) append(all, judge_under(machine_, others));
    const Judged best = is_decided ? chosen : *std::ranges::max_element(all, {}, &Judged::rank);

    SupportRow row{machine_.gpus[0].target, best.status};
    if (best.status == SupportStatus::Override) {
      row.override_value = best.override_value;
      std::vector<ReleaseChoice> releases = question_.releases.empty() ? std::vector{chosen.rocm} : question_.releases;
      append(releases, others);
      row.releases = releases_with_override(best, releases);
    } else if (best.status != SupportStatus::No) {
      for (const Judged& each : all) {
        if (each.status == best.status && (!each.is_in_doubt || best.is_in_doubt))
          row.releases.push_back(each.rocm.release.name);
      }
    }
    row.releases = oldest_first(std::move(row.releases));
    for (const Finding& finding : best.findings) {
      const SupportStatus status = std::max(status_allowed_by(finding), best.status);
      for (SupportLimit& limit : names.limits_of(finding, status)) {
        if (is_doubt(finding) && !finding.paths.empty()) limit.name += " (not confirmed)";
        row.limits.push_back(std::move(limit));
      }
    }
    return row;
  }

  /// The first report that was made, for what concerns no particular GPU. It has the results' damage added.
  CheckReport first_report() && { return std::move(*first_); }

 private:
  /// AMD's releases that are worth a check beside the chosen one, unless some were named.
  std::vector<ReleaseChoice> other_releases(const Release& chosen) const {
    std::vector<ReleaseChoice> others;
    if (!question_.releases.empty()) return others;
    // Files that are linked to one libamdhip64 load no other, not even where they bring their own.
    const std::optional<int> soname = needed_hip_soname(inventory_);
    for (const Release& release : all_releases()) {
      if (release.debian || release.name == chosen.name || (soname && *soname != release.hip_soname())) continue;
      others.push_back({release, release.name, "", true});
    }
    return others;
  }

  /// Judged with the variable set, which also shows whether a release is sure to take the code that is then chosen.
  std::vector<std::string> releases_with_override(const Judged& best, const std::vector<ReleaseChoice>& releases) {
    std::vector<std::string> sure;
    for (const Judged& each : judge_under(posing_with(machine_, best.override_value), releases)) {
      if (each.status >= SupportStatus::Partly && !each.is_in_doubt) sure.push_back(each.rocm.release.name);
    }
    return sure.empty() ? std::vector{best.rocm.release.name} : sure;
  }

  std::vector<Judged> judge_under(const Machine& machine, const std::vector<ReleaseChoice>& releases) {
    const CheckReport report = judge(inventory_, {.machines = {machine},
                                                  .releases = releases,
                                                  .policy = question_.policy,
                                                  .remarks = question_.remarks,
                                                  .advice = Question::Advice::OverridesOnly,
                                                  .inventory_for = question_.inventory_for});
    if (!first_) first_ = {.findings = report.findings, .unchecked_libraries = report.unchecked_libraries};
    std::vector<Judged> all;
    for (const Result& result : report.results) {
      all.push_back(boil_down(result, report.findings));
      std::ranges::copy_if(result.findings, std::back_inserter(first_->findings), is_unread);
    }
    return all;
  }

  const Inventory& inventory_;
  const Question& question_;
  const Machine& machine_;
  std::optional<CheckReport> first_;
};

/// A GPU with other settings gets a row only if they make a difference.
void drop_needless_settings(std::vector<SupportRow>& rows) {
  const std::vector<SupportRow> all = rows;
  std::erase_if(rows, [&](const SupportRow& row) {
    return !has_usual_settings(row.gpu) && std::ranges::any_of(all, [&](const SupportRow& usual) {
      return usual.gpu == with_usual_features({row.gpu.processor}) && usual.status == row.status &&
             usual.releases == row.releases;
    });
  });
}

}  // namespace

std::string_view to_string(SupportStatus status) {
  constexpr std::array kNames{"no", "unknown", "override", "partly", "works"};
  return kNames.at(static_cast<size_t>(status));
}

SupportStatus status_of_package(const SupportRow& row, const std::string& package) {
  SupportStatus status = SupportStatus::Works;
  for (const SupportLimit& limit : row.limits) {
    if (limit.package == package || limit.path.text().empty()) status = std::min(status, limit.status);
  }
  return status;
}

SupportTable run_supports(CheckRequest request) {
  if (!request.machine_paths.empty()) {
    for (const Machine& machine : read_machines(std::exchange(request.machine_paths, {}), request.environment)) {
      for (const Gpu& gpu : machine.gpus) request.gpus.push_back(to_string(gpu.target));
    }
    if (request.gpus.empty()) throw UsageError("--machine names no machine that has a GPU");
  }
  const bool is_narrowed = !request.gpus.empty();
  if (!is_narrowed) request.machines = every_kind_of_gpu();
  request.inputs.name_packages = true;
  PreparedCheck check(request);

  std::vector<Machine> machines = check.question().machines;
  if (!is_narrowed) {
    const std::vector<TargetId> with_code = candidate_gpus(check.inventory());
    std::erase_if(machines, [&](const Machine& machine) {
      const TargetId& gpu = machine.gpus[0].target;
      return !has(with_code, gpu) && !is_current(gpu);
    });
  }

  const bool is_root = !request.inputs.root.empty();
  const Inventory& inventory = check.inventory();
  const LimitNames names(inventory, is_root);
  SupportTable table{.rows = std::vector<SupportRow>(machines.size()),
                     .packages = names.packages(),
                     .inputs = is_root ? std::vector{request.inputs.root} : request.inputs.paths};
  std::vector<CheckReport> reports(machines.size());
  Workers(request.inputs.jobs).for_each(machines.size(), [&](size_t index) {
    RowMaker maker(inventory, check.question(), machines[index]);
    table.rows[index] = maker.make(names);
    reports[index] = std::move(maker).first_report();
  });
  if (!is_narrowed) drop_needless_settings(table.rows);
  if (brings_runtime(inventory, check.question()))
    table.own_release = choose_release(inventory, machines.front()).release.name;

  table.unchecked_libraries = reports.front().unchecked_libraries;
  std::set<std::tuple<Code, std::vector<ShownPath>, std::string>> seen;
  for (CheckReport& report : reports) {
    for (Finding& finding : report.findings) {
      if (seen.emplace(finding.code, finding.paths, finding.message).second)
        table.findings.push_back(std::move(finding));
    }
  }
  return table;
}

}  // namespace gfxcheck
