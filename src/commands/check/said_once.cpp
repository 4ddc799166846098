#include "commands/check/said_once.h"

#include <algorithm>
#include <map>
#include <set>

#include "commands/check/merged_lines.h"
#include "findings/headline.h"
#include "output/short_paths.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

struct Occurrence {
  const Result* result = nullptr;
  const Finding* finding = nullptr;

  std::string gpu() const {
    return finding->cause.reason != nullptr ? finding->judged_for.gpu : result->gpu.reported.processor;
  }
};

/// The findings that have one cause in the same files.
struct Alike {
  /// With marks for the GPU and the release.
  std::string headline;
  std::vector<Occurrence> occurrences;
};

std::string marked_headline(const Finding& finding, const Result& result) {
  if (finding.cause.reason != nullptr && !finding.paths.empty())
    return headline_of(finding.paths, wording_of(finding.cause, {std::string(kOwnGpu), std::string(kOwnRelease)}));
  if (!finding.paths.empty()) return finding.message;
  return with_own_release_marked(with_own_gpu_marked(finding.message, result), result);
}

std::vector<Alike> gather(const CheckReport& report) {
  std::vector<Alike> groups;
  // The paths are held by reference, since a thousand of them may be in a thousand results.
  using Paths = std::vector<ShownPath>;
  using Key = std::tuple<Code, Severity, std::optional<std::string>, std::string, const Paths&>;
  std::map<Key, size_t> index_of;
  for (const Result& result : report.results) {
    for (const Finding& finding : result.findings) {
      const std::string headline = marked_headline(finding, result);
      const auto [at, is_new] = index_of.try_emplace(
          Key(finding.code, finding.severity, finding.exemption, headline, finding.paths), groups.size());
      if (is_new) groups.push_back({headline});
      groups[at->second].occurrences.push_back({&result, &finding});
    }
  }
  return groups;
}

/// A headline that lists both GPUs and releases speaks of every pair, so GPUs share it only if they share the releases.
std::vector<Alike> split_by_releases(const Alike& group) {
  if (!contains(group.headline, kOwnGpu) || !contains(group.headline, kOwnRelease)) return {group};
  std::map<std::string, Results> results_of_gpu;
  for (const Occurrence& each : group.occurrences) results_of_gpu[each.gpu()].push_back(each.result);
  std::vector<Alike> parts;
  std::map<std::string, size_t> index_of;
  for (const Occurrence& each : group.occurrences) {
    const auto [at, is_new] = index_of.try_emplace(releases_of(results_of_gpu[each.gpu()]), parts.size());
    if (is_new) parts.push_back({group.headline});
    parts[at->second].occurrences.push_back(each);
  }
  return parts;
}

/// An override is offered only if it mends all of a result's errors, so it is spelt out under the first of them.
class OverridesTold {
 public:
  void shorten_repeats(const Occurrence& occurrence, std::vector<Detail>& lines) {
    for (const Fix& fix : occurrence.finding->fixes) {
      if (fix.action != Action::Override || told_.emplace(occurrence.result, fix.text).second) continue;
      Detail* line = find_where(lines, [&](const Detail& each) { return each.text == fix.text; });
      line->text = fix.risk == OverrideRisk::Safe ? "the override above mends this too"
                                                  : "the risky override above mends this too";
    }
  }

 private:
  std::set<std::pair<const Result*, std::string>> told_;
};

SharedCause tell(const Alike& group, const Scopes& scopes, Telling telling, OverridesTold& overrides) {
  const Finding& first = *group.occurrences.front().finding;
  SharedCause cause{&first, {}, shown_finding(first, telling.verbose)};
  std::vector<std::string> gpus;
  std::vector<ResultLines> members;
  for (const Occurrence& each : group.occurrences) {
    if (cause.results.empty() || cause.results.back() != each.result) cause.results.push_back(each.result);
    add_unique(gpus, each.gpu());
    members.push_back({each.result, shown_finding(*each.finding, telling.verbose).lines});
    if (!telling.verbose && !telling.stands_alone) overrides.shorten_repeats(each, members.back().lines);
  }
  const std::string releases = releases_of(cause.results);
  if (members.size() > 1)
    cause.shown.message = replace_all(replace_all(group.headline, kOwnGpu, join(gpus)), kOwnRelease, releases);
  cause.shown.lines = merged_lines(members, scopes, telling.verbose);

  std::string scope = scopes.telling(cause.results, scopes.all());
  const std::string said_gpus = contains(group.headline, kOwnGpu) ? join(gpus) : "";
  const std::string said_releases = contains(group.headline, kOwnRelease) ? "ROCm " + releases : "";
  if (scope == said_gpus || scope == said_releases || scope == said_gpus + " with " + said_releases) scope.clear();
  if (telling.stands_alone || (scopes.is_fleet() && cause.results.size() < scopes.all().size()))
    scope = scopes.whole(cause.results);
  if (!scope.empty()) cause.shown.lines.insert(cause.shown.lines.begin(), {telling.scope_label, scope});
  return cause;
}

}  // namespace

std::vector<SharedCause> shared_causes(const CheckReport& report, Telling telling) {
  const Scopes scopes(report);
  std::vector<SharedCause> causes;
  causes.reserve(report.findings.size());
  for (const Finding& finding : report.findings)
    causes.push_back({&finding, {}, shown_finding(finding, telling.verbose)});
  OverridesTold overrides;
  for (const Alike& group : gather(report)) {
    for (const Alike& part : split_by_releases(group)) causes.push_back(tell(part, scopes, telling, overrides));
  }
  std::ranges::stable_sort(causes, {}, [](const SharedCause& cause) {
    return std::pair(cause.shown.is_exempt, -static_cast<int>(cause.shown.severity));
  });
  if (telling.verbose || telling.stands_alone) return causes;
  const ShortPaths paths(report.inputs);
  for (SharedCause& cause : causes) paths.apply_to(cause.shown);
  return causes;
}

std::vector<ShownFinding> say_once(const CheckReport& report, Telling telling) {
  std::vector<ShownFinding> shown;
  for (SharedCause& cause : shared_causes(report, telling)) shown.push_back(std::move(cause.shown));
  return shown;
}

}  // namespace gfxcheck
