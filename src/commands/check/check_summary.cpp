#include "commands/check/check_summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "commands/check/scope.h"
#include "output/terminal.h"
#include "rocm/release_ranges.h"
#include "rules/machine/override_rules.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

std::vector<const Finding*> every_finding(const CheckReport& report) {
  std::vector<const Finding*> findings;
  findings.reserve(report.findings.size());
  for (const Finding& finding : report.findings) findings.push_back(&finding);
  for (const Result& result : report.results) {
    for (const Finding& finding : result.findings) findings.push_back(&finding);
  }
  return findings;
}

const std::vector<ShownPath>& files_judged(const CheckReport& report) {
  return report.results.size() == 1 ? report.results[0].files : report.files;
}

std::string share_of(size_t some, size_t all, std::string_view noun) {
  if (some < all) return fmt::format("{} of {}", some, counted(all, noun));
  return all == 2 ? fmt::format("both {}s", noun) : "all " + counted(all, noun);
}

std::string machines_with_verdict(const CheckReport& report) {
  // One that has no result has no GPU that HIP can use.
  std::vector<std::optional<Verdict>> verdicts(report.machines.size());
  for (const Result& result : report.results)
    verdicts[result.machine] = std::max(verdicts[result.machine].value_or(Verdict::Pass), result.verdict);
  size_t some = 0;
  size_t all = 0;
  for (size_t index = 0; index < report.machines.size(); ++index) {
    const size_t alike = std::max<size_t>(report.machines[index].sources.size(), 1);
    all += alike;
    if (verdicts[index].value_or(Verdict::Fail) == report.verdict) some += alike;
  }
  return share_of(some, all, "machine");
}

/// Where the results with the report's own verdict are: "gfx1030", "9 of 13 GPUs", "all 8 machines".
std::string place_of_verdict(const CheckReport& report) {
  const Scopes scopes(report);
  if (scopes.is_fleet()) return machines_with_verdict(report);
  if (report.results.size() == 1) return gpu_label(report.results[0]);
  Results some;
  std::set<std::pair<size_t, int>> cards;
  std::set<std::pair<size_t, int>> all_cards;
  for (const Result& result : report.results) {
    all_cards.emplace(result.machine, result.gpu.filter_index);
    if (result.verdict != report.verdict) continue;
    some.push_back(&result);
    cards.emplace(result.machine, result.gpu.filter_index);
  }
  if (all_cards.size() == 1) return gpu_label(report.results[0]) + " with ROCm " + releases_of(some);
  const bool in_every_release = some.size() * all_cards.size() == cards.size() * report.results.size();
  if (in_every_release) return share_of(cards.size(), all_cards.size(), "GPU");
  return share_of(some.size(), report.results.size(), "pair") + " of GPU and release";
}

/// What keeps a pass from being a plain "it loads".
struct Reservations {
  /// Some warning says that it may not.
  bool has_doubt = false;
  std::vector<std::string> exceptions;
};

Reservations reservations_of(const CheckReport& report) {
  Reservations reservations;
  for (const Finding* finding : every_finding(report)) {
    if (finding->exemption) {
      add_unique(reservations.exceptions, "what the settings exempt");
    } else if (!finding->lost_part.empty()) {
      add_unique(reservations.exceptions, finding->lost_part);
    } else if (finding->severity == Severity::Warning && finding->code != Code::UnusedExemption) {
      reservations.has_doubt = true;
    }
  }
  return reservations;
}

std::string pass_sentence(const CheckReport& report) {
  if (report.survey && report.survey->empty()) return "no particular GPU was checked";
  const std::vector<ShownPath>& files = files_judged(report);
  if (!report.survey && files.empty())
    return "there is no GPU code here that could fail on " + place_of_verdict(report);
  const bool is_one = files.size() == 1;
  const std::string subject = is_one ? files.front().text() : counted(files.size(), "file");
  const std::string place =
      report.survey ? counted(report.survey->size(), "kind of GPU", "kinds of GPU") : place_of_verdict(report);

  const Reservations reservations = reservations_of(report);
  std::string sentence =
      fmt::format("{} {}{} on {}", subject, report.survey ? "run" : "load", is_one ? "s" : "", place);
  if (reservations.has_doubt) sentence = fmt::format("nothing is known to stop {} on {}", subject, place);
  if (!reservations.exceptions.empty()) sentence += ", except for " + join_some(reservations.exceptions, 3);
  if (reservations.has_doubt) sentence += ", but mind the warnings";
  if (report.survey) sentence += ". No particular GPU was checked: none was found here, and --gpu names one";
  return sentence;
}

std::string fail_sentence(const CheckReport& report) {
  std::vector<const Finding*> errors = every_finding(report);
  std::erase_if(errors, [](const Finding* finding) { return verdict_of(*finding) != Verdict::Fail; });
  if (errors.empty()) return "there are warnings, which are set to fail";
  const auto holds_no_code = [](const Finding* finding) { return finding->code == Code::NoGpuCode; };
  if (std::ranges::all_of(errors, holds_no_code))
    return counted(errors.size(), "input has", "inputs have") + " no AMD GPU code";
  const Scopes scopes(report);
  const bool has_place = std::ranges::count(report.results, Verdict::Fail, &Result::verdict) > 0 ||
                         (scopes.is_fleet() && !scopes.machines_without_results().empty());
  if (!has_place) return counted(errors.size(), "error");

  const std::string place = place_of_verdict(report);
  const std::vector<ShownPath>& files = files_judged(report);
  const auto is_judged = [&](const ShownPath& path) { return std::ranges::binary_search(files, path); };
  const bool only_files = std::ranges::all_of(errors, [&](const Finding* finding) {
    return !finding->paths.empty() && std::ranges::all_of(finding->paths, is_judged);
  });
  if (files.size() == 1) return fmt::format("{} will fail on {}", files.front(), place);
  if (!only_files || report.results.size() > 1) return "the GPU code will fail on " + place;
  std::set<ShownPath> failing;
  for (const Finding* finding : errors) failing.insert(finding->paths.begin(), finding->paths.end());
  return fmt::format("{} will fail on {}", share_of(failing.size(), files.size(), "file"), place);
}

}  // namespace

std::string gpu_label(const Result& result) {
  const Gpu& gpu = result.gpu.physical;
  std::string id = result.gpu_name();
  if (is_overridden(result.gpu)) id += ", reported as " + short_name(result.gpu.reported);
  return gpu.name.empty() ? id : fmt::format("{} ({})", gpu.name, id);
}

std::string gpu_source(const CheckReport& report, const Result& result) {
  const Machine& machine = report.machines[result.machine];
  if (machine.origin == Machine::Origin::Local) return "detected";
  return machine.sources.empty() ? "as named" : "in " + join_some(machine.sources, 3);
}

std::string gpu_key(const CheckReport& report, const Result& result) {
  const Machine& machine = report.machines[result.machine];
  std::vector<std::string> place;
  if (machine.gpus.size() > 1) place.push_back(fmt::format("GPU {}", result.gpu.filter_index));
  if (report.machines.size() > 1 && !machine.sources.empty()) place.push_back(gpu_source(report, result));
  return result.gpu_name() + (place.empty() ? "" : " (" + join(place, " ") + ")");
}

std::string release_label(const ReleaseChoice& rocm) {
  const Basis basis = rocm.release.basis;
  const bool unnamed_debian = rocm.release.debian && !contains(rocm.version, "debian");
  return fmt::format("{}{}, {} (rules {})", rocm.version, unnamed_debian ? " (Debian's)" : "", rocm.reason,
                     basis == Basis::Assumed ? "carried over from a neighbouring release" : to_string(basis));
}

std::vector<std::string> release_labels(const CheckReport& report) {
  struct Choices {
    ReleaseChoice first;
    std::vector<std::string> versions;
  };
  std::vector<Choices> alike;
  for (const Result& result : report.results) {
    const ReleaseChoice& rocm = result.rocm;
    Choices* choices = find_where(alike, [&](const Choices& each) {
      const Release& other = each.first.release;
      return each.first.reason == rocm.reason && other.basis == rocm.release.basis &&
             other.debian == rocm.release.debian;
    });
    add_unique((choices != nullptr ? *choices : alike.emplace_back(Choices{rocm})).versions, rocm.version);
  }
  std::vector<std::string> labels;
  for (Choices& choices : alike) {
    choices.first.version = release_ranges(choices.versions);
    labels.push_back(release_label(choices.first));
  }
  return labels;
}

std::string verdict_sentence(const CheckReport& report) {
  if (report.verdict == Verdict::Pass) return pass_sentence(report);
  return report.verdict == Verdict::Fail ? fail_sentence(report) : "no failure is known, but the check is incomplete";
}

std::string unchecked_clause(const std::vector<std::string>& libraries) {
  return libraries.empty() ? "" : "Needed but not checked: " + join(libraries);
}

}  // namespace gfxcheck
