#include "rules/machine/machine_rules.h"

#include <fmt/core.h>

#include <algorithm>

#include "findings/fixes.h"
#include "rocm/release_ranges.h"
#include "rules/machine/access_rules.h"
#include "rules/machine/override_rules.h"
#include "rules/machine/release_support.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

std::optional<Finding> skipped_processor_finding(const TargetId& target, const Release& release) {
  // What a release knows whose source was read or whose runtime was measured is all in the tables.
  const bool may_know_more = release.basis == Basis::Assumed || release.basis == Basis::NearBuild;
  if (target.info() != nullptr || may_know_more) return check_release_support(target, release);
  return Finding{.code = Code::RuntimeTooOld,
                 .message = fmt::format("ROCm {} doesn't know {}", release.name, target.processor),
                 .fixes = {{Action::Upgrade, "use a newer ROCm; this processor is newer than gfxcheck's tables too"}}};
}

// Those that start beside the old cards and know the other GPUs. Empty if there is none.
std::string releases_serving_all(const Visibility& visibility) {
  std::vector<std::string> names;
  for (const Release& release : all_releases()) {
    const auto serves = [&](const HiddenGpu& hidden) {
      const Processor* processor = hidden.gpu.physical.target.info();
      if (hidden.reason == HiddenGpu::Reason::OldDoorbell) return release.starts_beside(*processor);
      return hidden.reason == HiddenGpu::Reason::NoAccess || (processor != nullptr && release.knows(*processor));
    };
    if (!release.debian && std::ranges::all_of(visibility.hidden, serves)) names.push_back(release.name);
  }
  return release_ranges(names);
}

void check_old_doorbells(const Visibility& visibility, const Release& release, std::vector<Finding>& findings) {
  const bool has_others = !gpus_hidden_by(HiddenGpu::Reason::RuntimeFails, visibility).empty();
  for (const VisibleGpu& gpu : gpus_hidden_by(HiddenGpu::Reason::OldDoorbell, visibility)) {
    const std::string& name = gpu.physical.target.processor;
    Finding finding = *check_release_support(gpu.physical.target, release);
    if (has_others) {
      finding.message =
          fmt::format("the {} keeps ROCm {} from starting, so the other GPUs are lost too", name, release.name);
      finding.details = {{kNotAFix, "hiding it with a variable: the runtime gives up before it reads any device list"}};
      const std::string device = gpu.physical.render_minor == 0
                                     ? "its /dev/dri/renderD* device"
                                     : fmt::format("/dev/dri/renderD{}", gpu.physical.render_minor);
      finding.fixes = {{Action::Hardware, fmt::format("take the {} out, or disable it in the firmware", name)},
                       {Action::Container, fmt::format("run in a container that is not given {}", device)}};
      if (const std::string releases = releases_serving_all(visibility); !releases.empty()) {
        finding.fixes.push_back({Action::Downgrade, "use AMD's ROCm " + releases});
      }
    }
    findings.push_back(std::move(finding));
  }
}

void check_skipped_processors(const Visibility& visibility, const Release& release, std::vector<Finding>& findings) {
  for (const auto& [gpu, reason] : visibility.hidden) {
    if (reason != HiddenGpu::Reason::UnknownProcessor || is_overridden(gpu)) continue;
    auto finding = skipped_processor_finding(gpu.physical.target, release);
    if (!finding) continue;
    finding->symptom.reset();
    if (!visibility.visible.empty() && finding->code != Code::NotChecked) {
      finding->severity = Severity::Warning;
      finding->message += ", so it skips that GPU";
    }
    // Some releases crash on a processor that only ROCr knows, which takes the other GPUs down too.
    const std::vector<VisibleGpu> others = gpus_hidden_by(HiddenGpu::Reason::RuntimeFails, visibility);
    if (!others.empty()) finding->fixes.push_back(hide_gpus_fix("the " + gpu.reported.processor, hip_list_for(others)));
    findings.push_back(std::move(*finding));
  }
}

std::string why_item_is_bad(const DeviceList& list) {
  const std::string& item = *list.bad_item;
  if (trim(item).empty()) return "an item is empty";
  if (contains(lowercase(item), "gpu-")) {
    std::string why = fmt::format("\"{}\" is not the UUID of one further GPU", item);
    if (list.setting.name == kRocrListVariable) return why;
    return fmt::format("{} (HIP takes UUIDs from ROCm {} on, in lower case)", why,
                       first_release_with(&Release::hip_list_takes_uuids)->name);
  }
  const auto number = parse_unsigned(item);
  if (number && *number >= list.offered) {
    return fmt::format("it chooses among {}, counted from 0, so there is no GPU {}", counted(list.offered, "GPU"),
                       item);
  }
  if (number && has(list.chosen, *number)) return fmt::format("{} is repeated", item);
  return fmt::format("\"{}\" is not a GPU's number in plain digits", item);
}

std::string every_number(size_t count) {
  std::vector<std::string> numbers;
  numbers.reserve(count);
  for (size_t number = 0; number < count; ++number) numbers.push_back(std::to_string(number));
  return join(numbers, ",");
}

void check_list(const std::optional<DeviceList>& list, const Visibility& visibility, std::vector<Finding>& findings) {
  if (!list || list->chosen.size() == list->offered) return;
  const std::string& name = list->setting.name;
  const std::string setting = to_string(list->setting);
  const std::string hidden = counted(list->offered - list->chosen.size(), "GPU");
  Finding finding{.code = Code::NoDeviceAccess,
                  .severity = list->bad_item ? Severity::Warning : Severity::Note,
                  .message = fmt::format("{} hides {} of {}", setting, hidden, list->offered)};
  if (list->bad_item) {
    finding.details.push_back({"why", why_item_is_bad(*list) + (list->chosen.empty() ? "" : ", which ends the list")});
  }
  if (list->chosen.empty()) {
    const std::string all = every_number(list->offered);
    finding.severity = Severity::Error;
    finding.message = fmt::format("{} hides every GPU", setting);
    if (!list->bad_item) finding.details.push_back({"why", "set but empty is not the same as unset"});
    finding.fixes = {set_variable_fix(name, all), {Action::Environment, "unset " + name}};
  }
  if (list->bad_item && name != kRocrListVariable && visibility.rocr_list) {
    finding.details.push_back(
        {"mind", fmt::format("it counts only the GPUs that {} leaves", to_string(visibility.rocr_list->setting))});
  }
  findings.push_back(std::move(finding));
}

Finding caveat_finding(Caveat caveat, const Machine& machine) {
  Finding finding{.code = Code::NotChecked, .severity = Severity::Note};
  switch (caveat) {
    case Caveat::NoEnvironment:
      finding.message = "rocminfo doesn't give the ROCm release, HIP_VISIBLE_DEVICES or PCIe atomics";
      finding.fixes = {{Action::Describe, "a snapshot has them: gfxcheck doctor --format json"}};
      break;
    case Caveat::OverrideUnseen:
      finding.message =
          "rocminfo shows the target after any HSA_OVERRIDE_GFX_VERSION, and no known Chip ID or product name confirms "
          "the hardware";
      break;
    case Caveat::OverrideDeduced:
      finding.message =
          "the Chip ID or product name belongs to another processor than rocminfo shows, so an override is set";
      for (const auto& [name, value] : machine.environment)
        finding.details.push_back({"deduced", to_string(Variable{name, value})});
      break;
    case Caveat::Partial:
      finding.severity = Severity::Warning;
      finding.message = "the rocminfo output is cut short or filtered, so the machine may have more GPUs";
      finding.fixes = {{Action::Describe, "save all of it: rocminfo > FILE"}};
      break;
  }
  return finding;
}

// One process has one xnack mode. The kernel grants it to any process only on gfx90a and the gfx94x and gfx95x.
std::optional<Finding> xnack_doubt(const Machine& machine, const VisibleGpu& gpu) {
  if (gpu.reported.xnack != Feature::On || gpu.physical.target.xnack == Feature::On) return std::nullopt;
  const Gpu* doubtful = find_where(machine.gpus, [](const Gpu& other) {
    const Processor* processor = other.target.info();
    return processor == nullptr || !processor->family.starts_with("cdna") || processor->family == "cdna1";
  });
  if (doubtful == nullptr) return std::nullopt;
  return Finding{
      .code = Code::FeatureMismatch,
      .severity = Severity::Note,
      .message = fmt::format("HSA_XNACK=1 is taken as granted, but the driver may refuse it on a machine with a {}",
                             doubtful->target.processor),
      .fixes = {{Action::Diagnose, "see which mode it gives: rocminfo | grep xnack"}}};
}

}  // namespace

std::vector<Finding> check_machine(const Machine& machine, const Release& release) {
  const Visibility visibility = visibility_of(machine, release);
  std::vector<Finding> findings = check_access(machine);
  append(findings, check_overrides(machine, visibility, release));
  check_old_doorbells(visibility, release, findings);
  check_list(visibility.rocr_list, visibility, findings);
  check_skipped_processors(visibility, release, findings);
  check_list(visibility.hip_list, visibility, findings);
  for (const Caveat caveat : machine.caveats) findings.push_back(caveat_finding(caveat, machine));

  for (Finding& finding : findings) {
    if (verdict_of(finding) != Verdict::Fail) continue;
    finding.symptom = symptom_of(Stage::Init, visibility.crashes ? kAbort : kHipErrorNoDevice);
  }
  return distinct_by_severity(findings);
}

std::vector<Finding> check_visible_gpu(const Machine& machine, const VisibleGpu& gpu, const Release& release) {
  std::vector<Finding> findings;
  for (const auto& finding : {check_override_of(gpu, visible_gpus(machine, release), release),
                              check_release_support(gpu.reported, release), xnack_doubt(machine, gpu)}) {
    if (finding) findings.push_back(*finding);
  }
  return findings;
}

std::vector<Finding> distinct_by_severity(const std::vector<Finding>& findings) {
  std::vector<Finding> distinct;
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    for (const Finding& finding : findings) {
      const auto same = [&](const Finding& other) { return other.message == finding.message; };
      if (finding.severity == severity && std::ranges::none_of(distinct, same)) distinct.push_back(finding);
    }
  }
  return distinct;
}

}  // namespace gfxcheck
