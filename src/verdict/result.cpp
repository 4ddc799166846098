#include "verdict/result.h"

#include <algorithm>

#include "rules/machine/override_rules.h"

namespace gfxcheck {

std::string Result::gpu_name() const {
  const bool overridden = is_overridden(gpu);
  return short_name(overridden ? gpu.physical.target : gpu.reported);
}

Verdict verdict_in(const CheckReport& report, const Finding& finding) {
  if (report.warnings_fail && finding.severity == Severity::Warning && !finding.exemption) return Verdict::Fail;
  return verdict_of(finding);
}

void settle_verdicts(CheckReport& report) {
  const auto worst = [&](Verdict verdict, const std::vector<Finding>& findings) {
    for (const Finding& finding : findings) verdict = std::max(verdict, verdict_in(report, finding));
    return verdict;
  };
  report.verdict = worst(Verdict::Pass, report.findings);
  // One machine of a fleet without a GPU says nothing of the others.
  Verdict shared = Verdict::Pass;
  for (const Finding& finding : report.findings) {
    if (!finding.paths.empty() || report.machines.size() == 1) shared = std::max(shared, verdict_in(report, finding));
  }
  for (Result& result : report.results) {
    result.verdict = worst(shared, result.findings);
    report.verdict = std::max(report.verdict, result.verdict);
  }
}

}  // namespace gfxcheck
