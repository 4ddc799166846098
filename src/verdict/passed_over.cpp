#include "verdict/passed_over.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "rocm/compatibility.h"
#include "rocm/processor.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

/// Empty if the target as such would do.
std::string why_passed_over(const TargetId& code, const Situation& situation) {
  const TargetId& gpu = situation.gpu;
  const Relation relation = relation_of(code, gpu);
  if (relation == Relation::None) {
    const bool is_generic = code.info() != nullptr && code.info()->has(kGeneric);
    return is_generic ? "generic code for another generation of GPUs" : "for another processor";
  }
  if (!features_fit(code, gpu)) return "for other settings than the GPU's, " + to_string(gpu);
  if (runs_on(code, gpu, situation.release)) return {};
  if (relation == Relation::Generic)
    return fmt::format("ROCm {} doesn't take this generic code", situation.release.name);
  return "for a relative, whose code only Debian's builds of ROCm take instead";
}

}  // namespace

void note_passed_over(const std::vector<Fault>& faults, const Situation& situation, std::vector<Finding>& findings) {
  for (Finding& finding : findings) {
    const Fault* gap = find_where(faults, [&](const Fault& fault) {
      return fault.is_gap && fault.finding.cause == finding.cause && !finding.paths.empty() &&
             has(fault.finding.paths, finding.paths.front());
    });
    if (gap == nullptr) continue;
    std::vector<TargetId> targets = gap->built_for;
    std::ranges::stable_sort(targets, {}, table_position);
    std::map<std::string, std::vector<std::string>> names_by_reason;
    for (const TargetId& code : targets) names_by_reason[why_passed_over(code, situation)].push_back(to_string(code));
    names_by_reason.erase("");
    for (const auto& [reason, names] : names_by_reason)
      finding.details.push_back({.label = "passed over", .text = join(names) + ": " + reason, .verbose = true});
  }
}

}  // namespace gfxcheck
