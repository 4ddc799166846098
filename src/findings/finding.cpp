#include "findings/finding.h"

#include <fmt/core.h>

#include <algorithm>

#include "findings/catalogue.h"
#include "rocm/hip_error.h"
#include "rocm/release.h"

namespace gfxcheck {
namespace {

std::string_view failing_call(Stage stage) {
  switch (stage) {
    case Stage::Init: return "the first HIP call";
    case Stage::Load: return "hipModuleLoadData";
    case Stage::Launch: break;
  }
  return "the kernel launch";
}

}  // namespace

Finding finding_for(const Reason& reason, JudgedFor judged_for, std::vector<std::string> facts,
                    std::vector<Fix> fixes) {
  Finding finding{.code = reason.code,
                  .fixes = std::move(fixes),
                  .cause = {&reason, std::move(facts)},
                  .judged_for = std::move(judged_for)};
  finding.message = wording_of(finding.cause, finding.judged_for);
  return finding;
}

std::string_view to_string(Severity severity) {
  switch (severity) {
    case Severity::Note: return "note";
    case Severity::Warning: return "warning";
    case Severity::Error: break;
  }
  return "error";
}

std::string_view to_string(Verdict verdict) {
  switch (verdict) {
    case Verdict::Pass: return "pass";
    case Verdict::Unknown: return "unknown";
    case Verdict::Fail: break;
  }
  return "fail";
}

std::string_view to_string(Stage stage) {
  switch (stage) {
    case Stage::Init: return "init";
    case Stage::Load: return "load";
    case Stage::Launch: break;
  }
  return "launch";
}

std::string_view to_string(Action action) {
  switch (action) {
    case Action::Rebuild: return "rebuild";
    case Action::Link: return "link";
    case Action::Replace: return "replace";
    case Action::Install: return "install";
    case Action::Upgrade: return "upgrade";
    case Action::Downgrade: return "downgrade";
    case Action::Override: return "override";
    case Action::Environment: return "environment";
    case Action::HideGpu: return "hide-gpu";
    case Action::Workaround: return "workaround";
    case Action::Driver: return "driver";
    case Action::Permission: return "permission";
    case Action::Container: return "container";
    case Action::Hardware: return "hardware";
    case Action::Describe: return "describe";
    case Action::Diagnose: return "diagnose";
    case Action::Probe: return "probe";
    case Action::Recheck: return "recheck";
    case Action::Configure: return "configure";
    case Action::UpgradeGfxcheck: break;
  }
  return "upgrade-gfxcheck";
}

Symptom symptom_of(Stage stage, int outcome) {
  const std::string_view call = failing_call(stage);
  if (outcome == kAbort) return {stage, 0, true, fmt::format("an abort in {}", call)};
  if (outcome == kSegfault) return {stage, 0, true, fmt::format("a segmentation fault in {}", call)};
  std::string text = fmt::format("{}: error {}", call, outcome);
  if (const HipError* error = find_hip_error(outcome)) text += fmt::format(", \"{}\"", error->text);
  return {stage, outcome, false, text};
}

Fix override_fix(const Processor& physical, const Processor& posed_as, std::string_view variable) {
  const OverrideRisk risk = override_risk(physical, posed_as);
  const std::string value = to_string(gfx_version(posed_as));
  const std::string why = risk == OverrideRisk::Safe
                              ? fmt::format("safe: {} runs {} code", physical.name, posed_as.name)
                              : fmt::format("risky: {}", kRiskyOverrideReason);
  return {Action::Override, fmt::format("set {}={} ({})", variable, value, why), value, risk};
}

Verdict verdict_of(const Finding& finding) {
  if (finding.severity != Severity::Error || finding.exemption) return Verdict::Pass;
  return entry_for(finding.code).incomplete ? Verdict::Unknown : Verdict::Fail;
}

Verdict verdict_of(std::span<const Finding> findings) {
  Verdict verdict = Verdict::Pass;
  for (const Finding& finding : findings) verdict = std::max(verdict, verdict_of(finding));
  return verdict;
}

int exit_code(Verdict verdict) {
  switch (verdict) {
    case Verdict::Pass: return 0;
    case Verdict::Fail: return 1;
    case Verdict::Unknown: break;
  }
  return 2;
}

}  // namespace gfxcheck
