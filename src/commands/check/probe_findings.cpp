#include "commands/check/probe_findings.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "probe/child/hip_api.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

using Kind = HipAnswer::Kind;

constexpr Reason kNotProbed{Code::NotChecked, "could not be probed: {0}"};
constexpr Reason kNotHipsToLoad{Code::NotChecked,
                                "was not probed, since HIP is not what loads its code; gfxcheck run can watch it load"};
constexpr Reason kRefusedByProbe{Code::ProbeFailed, "failed the probe: {0}"};
constexpr Reason kLoadsAgainstRules{Code::ProbeDisagrees,
                                    "has code that the probed runtime loads, though the rules say that it can't"};
constexpr Reason kFailsAgainstRules{Code::ProbeDisagrees,
                                    "has code that the rules accept, but that the probed runtime does not load"};
constexpr Reason kFailsOtherwise{Code::ProbeDisagrees, "fails the probe as predicted, but with {0}, not with {1}"};

std::string in_words(const HipAnswer& answer) {
  switch (answer.kind) {
    case Kind::Error:
      // ROCm 5.2 gives the name again for the text.
      return fmt::format("{}: error {} ({}){}", answer.call, answer.number, answer.name,
                         answer.text == answer.name ? "" : fmt::format(", \"{}\"", answer.text));
    case Kind::Crash:
      if (answer.number == 0) return fmt::format("{} ended the process, with {}", answer.call, answer.text);
      return fmt::format("{} in {} (signal {}, {})", answer.number == SIGABRT ? "an abort" : "a crash", answer.call,
                         answer.number, answer.name);
    case Kind::Timeout:
      return fmt::format("a hang in {}: {}", answer.call.empty() ? "the probe" : answer.call, answer.text);
    default: return answer.text;
  }
}

std::vector<Detail> log_of(const HipAnswer& answer) {
  std::vector<Detail> details;
  details.reserve(answer.log.size());
  for (const std::string& line : answer.log) details.push_back({"HIP's log", line});
  return details;
}

Fix longer_time_limit() {
  return {Action::Configure, "if it is only slow, allow it more time: --probe-timeout SECONDS"};
}

/// The rules' own word on loading this unit as a module: before any excuse, and whatever other GPUs there are.
struct Prediction {
  Verdict verdict = Verdict::Pass;
  std::optional<Symptom> symptom;
};

bool is_unconfirmed(const Finding& finding) {
  return finding.code == Code::CodeObjectVersion && finding.severity == Severity::Warning;
}

Prediction predict(const UnitContext& context, const LoadUnit& unit) {
  const Situation alone{context.situation.gpu, context.situation.release};
  std::vector<Fault> faults;
  check_unit({context.inventory, alone, context.file}, unit, faults);
  Prediction prediction;
  for (const Fault& fault : faults) {
    const Finding& finding = fault.finding;
    prediction.verdict = std::max(prediction.verdict, is_unconfirmed(finding) ? Verdict::Unknown : verdict_of(finding));
    if (!prediction.symptom && verdict_of(finding) == Verdict::Fail) prediction.symptom = finding.symptom;
  }
  return prediction;
}

Fault unit_fault(const UnitContext& context, const LoadUnit& unit, const Reason& reason, Severity severity,
                 std::vector<std::string> facts = {}) {
  Finding finding = finding_for(reason, context.situation.judged_for(), std::move(facts));
  finding.severity = severity;
  finding.paths = {unit_path(context.inventory.files[context.file], unit)};
  return {std::move(finding), context.file, &unit};
}

Fault refusal_fault(const UnitContext& context, const LoadUnit& unit, const HipAnswer& answer) {
  Fault fault = unit_fault(context, unit, kRefusedByProbe, Severity::Error, {in_words(answer)});
  fault.finding.details = log_of(answer);
  fault.finding.symptom = symptom_of(answer);
  if (answer.kind == Kind::Timeout) fault.finding.fixes = {longer_time_limit()};
  return fault;
}

void add_runtimes_word(const HipAnswer& answer, std::vector<Fault>& faults) {
  Fault* cause = find_where(faults, [](const Fault& fault) {
    return fault.finding.code != Code::MixedGpus && verdict_of(fault.finding) == Verdict::Fail;
  });
  if (cause == nullptr) return;
  cause->finding.details.push_back({"probe", in_words(answer)});
  append(cause->finding.details, log_of(answer));
}

}  // namespace

Verdict verdict_of(const HipAnswer& answer) {
  if (answer.succeeded()) return Verdict::Pass;
  // At a launch, older releases give that for too much LDS.
  const bool out_of_memory =
      answer.kind == Kind::Error && answer.number == kHipOutOfMemory && answer.call != "hipModuleLaunchKernel";
  return answer.kind == Kind::Trouble || out_of_memory || answer.call == "hipSetDevice" ? Verdict::Unknown
                                                                                        : Verdict::Fail;
}

Symptom symptom_of(Stage stage, const HipAnswer& answer) {
  return {stage, answer.kind == Kind::Error ? answer.number : 0, answer.kind == Kind::Crash, in_words(answer)};
}

Symptom symptom_of(const HipAnswer& answer) {
  const bool is_use =
      has(std::array{"hipModuleLaunchKernel", "hipFuncGetAttributes", "hipGetSymbolAddress"}, answer.call);
  return symptom_of(is_use ? Stage::Launch : Stage::Load, answer);
}

std::vector<Fault> faults_after_answer(const UnitContext& context, const LoadUnit& unit, const UnitAnswer& answer,
                                       std::vector<Fault> predicted) {
  std::vector<Fault> faults = std::move(predicted);
  const Verdict probed = verdict_of(answer.hip);
  const Prediction rules = predict(context, unit);
  const bool may_lack_memory =
      probed == Verdict::Fail && rules.verdict != Verdict::Fail && answer.hip.under_memory_limit;
  if (probed == Verdict::Unknown || may_lack_memory) {
    faults.push_back(unit_fault(context, unit, kNotProbed, Severity::Error, {in_words(answer.hip)}));
    faults.back().finding.details = log_of(answer.hip);
    if (answer.hip.under_memory_limit) faults.back().finding.fixes = {lift_memory_limit()};
    return faults;
  }
  // SPIR-V, and a version that the release was not known to read.
  std::erase_if(faults, [&](const Fault& fault) {
    return fault.finding.code == Code::NotChecked || (probed == Verdict::Pass && is_unconfirmed(fault.finding));
  });
  if (probed == Verdict::Pass) {
    if (rules.verdict == Verdict::Fail && !answer.lacks_launch) {
      faults.push_back(unit_fault(context, unit, kLoadsAgainstRules, Severity::Warning));
    }
  } else if (rules.verdict != Verdict::Fail) {
    faults.push_back(refusal_fault(context, unit, answer.hip));
    if (rules.verdict == Verdict::Pass)
      faults.push_back(unit_fault(context, unit, kFailsAgainstRules, Severity::Warning));
  } else {
    add_runtimes_word(answer.hip, faults);
    // A host library's symptom comes at a launch, so its number may rightly be another.
    const Symptom seen = symptom_of(answer.hip);
    const auto& expected = rules.symptom;
    if (!unit.registered && expected && (expected->crash != seen.crash || expected->hip_error != seen.hip_error)) {
      faults.push_back(unit_fault(context, unit, kFailsOtherwise, Severity::Note, {seen.text, expected->text}));
    }
  }
  return faults;
}

Fault not_probed_through_hip(const UnitContext& context, const LoadUnit& unit) {
  return unit_fault(context, unit, kNotHipsToLoad, Severity::Note);
}

Finding probe_not_started(const std::string& why, std::vector<Fix> fixes) {
  return {.code = Code::NotChecked, .message = "the probe could not start: " + why, .fixes = std::move(fixes)};
}

Finding probe_not_started(const HipAnswer& start, const std::string& library, bool is_virtual) {
  std::vector<Fix> fixes;
  if (start.kind == Kind::Timeout) {
    fixes = {longer_time_limit()};
  } else if (start.kind == Kind::Trouble) {
    fixes = {get_hip_library()};
  } else if (!is_virtual) {
    fixes = {
        {Action::Environment, "see why HIP has no GPU (driver, permission on /dev/kfd, hidden GPUs): gfxcheck doctor"}};
  } else if (access("/sys/devices/system/cpu", F_OK) != 0) {
    fixes = {{Action::Environment, "mount /sys: older runtimes read the CPU's caches there as they start"}};
  }
  if (start.under_memory_limit) fixes.insert(fixes.begin(), lift_memory_limit());
  if (!is_virtual) fixes.push_back(use_virtual_gpu());
  Finding finding = probe_not_started(fmt::format("{}: {}", library, in_words(start)), std::move(fixes));
  finding.details = log_of(start);
  return finding;
}

Fix use_virtual_gpu() {
  return {Action::Probe, "probe on a stand-in, which needs no GPU: --probe --virtual --gpu LIST"};
}

Fix get_hip_library() {
  return {Action::Install,
          "install the HIP runtime, or name a working one: --hip-library PATH, or --hip-library bundled"};
}

Fix lift_memory_limit() {
  return {Action::Environment, "lift the limit on address space, of which HIP reserves gigabytes: ulimit -v unlimited"};
}

Finding disagreement(std::string message) {
  return {.code = Code::ProbeDisagrees, .severity = Severity::Warning, .message = std::move(message)};
}

}  // namespace gfxcheck
