// A check under a configuration, over which the request's own settings win.
#include <fmt/core.h>

#include <algorithm>

#include "commands/config.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

bool names_gpu(const Exemption& exemption, const TargetId& gpu) {
  return std::ranges::any_of(exemption.gpus, [&](const TargetId& named) {
    return named.processor == gpu.processor && features_fit(named, gpu);
  });
}

/// What a run judged, against what the configuration promises.
class Coverage {
 public:
  Coverage(const CheckReport& report, const CheckRequest& request, const Config& config)
      : files_(report.files), own_gpus_(config.gpus.empty() || request.gpus != config.gpus) {
    for (const Result& result : report.results) add_unique(judged_, result.gpu.physical.target);
    for (const Machine& machine : named_machines(config.gpus)) {
      if (!has(judged_, machine.gpus[0].target)) left_out_.push_back(machine.gpus[0].target);
    }
    const std::vector<ReleaseChoice> judged_releases = parse_release_lists(request.releases);
    for (const ReleaseChoice& promised : parse_release_lists(config.releases)) {
      const auto is_it = [&](const ReleaseChoice& judged) { return judged.release.name == promised.release.name; };
      release_left_out_ = release_left_out_ || std::ranges::none_of(judged_releases, is_it);
    }
  }

  /// Whether the exemption may be for a GPU or release that this run left out.
  bool may_have_missed(const Exemption& exemption) const {
    const auto is_named = [&](const TargetId& gpu) { return names_gpu(exemption, gpu); };
    if (std::ranges::any_of(left_out_, is_named)) return true;
    if (!exemption.gpus.empty() && std::ranges::none_of(judged_, is_named)) return own_gpus_;
    return (release_left_out_ || (exemption.gpus.empty() && !left_out_.empty())) && has_its_files(exemption);
  }

 private:
  bool has_its_files(const Exemption& exemption) const {
    return exemption.paths.empty() || std::ranges::any_of(exemption.paths, [&](const std::string& pattern) {
             return std::ranges::any_of(files_, [&](const ShownPath& file) { return path_matches(pattern, file); });
           });
  }

  const std::vector<ShownPath>& files_;
  /// The GPUs came from elsewhere than the configuration.
  bool own_gpus_;
  std::vector<TargetId> judged_;
  std::vector<TargetId> left_out_;
  bool release_left_out_ = false;
};

void warn_of_unused_exemptions(const Policy& policy, const Coverage& coverage, CheckReport& report) {
  for (const size_t index : report.unused_exemptions) {
    const Exemption& exemption = policy.exemptions[index];
    if (coverage.may_have_missed(exemption)) continue;
    report.findings.push_back({.code = Code::UnusedExemption,
                               .severity = Severity::Warning,
                               .paths = {exemption.file},
                               .message = fmt::format("{} line {}: the exemption \"{}\" matches nothing",
                                                      exemption.file, exemption.line, exemption.reason),
                               .fixes = {{Action::Configure, "remove or correct it"}}});
  }
  settle_verdicts(report);
}

}  // namespace

void apply_reading_and_policy(const Config& config, CheckRequest& request) {
  append(request.inputs.skip, config.skip);
  append(request.policy.exemptions, config.policy.exemptions);
  request.policy.self_contained = request.policy.self_contained || config.policy.self_contained;
}

CheckReport run_configured_check(CheckRequest request, const Config& config) {
  if (request.gpus.empty() && request.machine_paths.empty() && request.machines.empty()) request.gpus = config.gpus;
  if (request.releases.empty()) request.releases = config.releases;
  apply_reading_and_policy(config, request);
  request.policy.warnings_fail = request.policy.warnings_fail || config.policy.warnings_fail;

  CheckReport report = run_check(request);
  if (!report.unused_exemptions.empty())
    warn_of_unused_exemptions(request.policy, Coverage(report, request, config), report);
  return report;
}

}  // namespace gfxcheck
