#include "rules/machine/override_rules.h"

#include <fmt/core.h>

#include <algorithm>

#include "findings/fixes.h"
#include "rocm/override.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

Fix unset_fix(const Variable& setting, std::string_view remark = {}) {
  return {Action::Environment, fmt::format("unset {}{}", setting.name, remark)};
}

Finding bad_override(Severity severity, std::string message, std::vector<Fix> fixes) {
  return {.code = Code::BadOverride, .severity = severity, .message = std::move(message), .fixes = std::move(fixes)};
}

bool may_be_offered(const TargetId& physical, const Processor* posed_as) {
  return physical.info() != nullptr && has(override_candidates(*physical.info()), posed_as);
}

// Replaces `setting` with the variable for each of these GPUs' nodes.
Fix by_nodes_fix(const Variable& setting, const std::vector<VisibleGpu>& gpus, const std::string& value) {
  std::vector<std::string> settings;
  settings.reserve(gpus.size());
  for (const VisibleGpu& gpu : gpus) {
    settings.push_back(to_string(Variable{per_node_override_variable(gpu.runtime_node), value}));
  }
  const std::string all = join(settings, " ");
  return {Action::Environment, fmt::format("unset {} and set {}", setting.name, all), all};
}

// The processor behind "gfx1030", "1030", "10.3" or "'10.3.0'".
const Processor* probably_meant(std::string_view value) {
  std::string text = lowercase(value);
  std::erase_if(text, [](char c) { return !is_alphanumeric(c) && c != '.'; });
  for (const std::string& spelling : {text, text + ".0"}) {
    if (const auto version = parse_override(spelling)) return find_processor(processor_name(*version));
  }
  return find_processor(text.starts_with("gfx") ? text : "gfx" + text);
}

Finding malformed_finding(const Variable& setting, const Visibility& visibility, const Release& release) {
  Finding finding = bad_override(
      Severity::Error,
      fmt::format("{} is not three decimal numbers with dots, so the runtime finds no GPU", to_string(setting)),
      {unset_fix(setting)});
  const Processor* meant = probably_meant(setting.value);
  if (meant == nullptr || !release.knows(*meant)) return finding;
  std::vector<VisibleGpu> suited;
  bool suits_all = true;
  for (const HiddenGpu& hidden : visibility.hidden) {
    const TargetId& physical = hidden.gpu.physical.target;
    if (hidden.gpu.override_variable != setting || physical.info() == meant) continue;
    if (may_be_offered(physical, meant)) {
      suited.push_back(hidden.gpu);
    } else {
      suits_all = false;
    }
  }
  if (suited.empty() || !(suits_all || release.per_node_override)) return finding;
  const std::string value = to_string(gfx_version(*meant));
  Fix respelt{Action::Environment, fmt::format("for {}, write {}={}", meant->name, setting.name, value), value};
  if (!suits_all) respelt = by_nodes_fix(setting, suited, value);
  const auto is_risky = [&](const VisibleGpu& gpu) {
    return override_risk(*gpu.physical.target.info(), *meant) == OverrideRisk::Risky;
  };
  if (std::ranges::any_of(suited, is_risky)) respelt.text += fmt::format(" (risky: {})", kRiskyOverrideReason);
  finding.fixes.insert(finding.fixes.begin(), std::move(respelt));
  return finding;
}

Finding unknown_result_finding(const VisibleGpu& gpu, bool none_visible, const Release& release) {
  const Variable& setting = *gpu.override_variable;
  const std::string result = gpu.reported.info() == nullptr
                                 ? "no known processor"
                                 : fmt::format("{}, which ROCm {} doesn't know", gpu.reported.processor, release.name);
  return bad_override(none_visible ? Severity::Error : Severity::Warning,
                      fmt::format("{} names {}, so the runtime skips the {}", to_string(setting), result,
                                  gpu.physical.target.processor),
                      {unset_fix(setting)});
}

// Why a variable that is set changes nothing, if so.
std::optional<Finding> idle_finding(const Variable& setting, const Machine& machine, const Visibility& visibility,
                                    const Release& release) {
  const auto idle = [&](Severity severity, std::string_view why) {
    return bad_override(severity, fmt::format("{} {}", to_string(setting), why), {unset_fix(setting)});
  };
  if (machine.wsl) return idle(Severity::Warning, "does nothing under WSL");
  if (visibility.visible.empty()) return std::nullopt;
  const bool per_node = setting.name != kOverrideVariable;
  if (per_node && !release.per_node_override) {
    return idle(Severity::Warning, "does nothing before ROCm " + first_release_with(&Release::per_node_override)->name);
  }
  if (setting.value.empty()) return idle(Severity::Note, "is ignored by this release, and leaves older ones no GPU");
  bool reaches_visible = false;
  std::vector<std::string> nodes;
  for (const VisibleGpu& gpu : visibility.visible) {
    nodes.push_back(fmt::format("the {} is node {}", gpu.physical.target.processor, gpu.runtime_node));
    if (gpu.override_variable != setting) continue;
    if (is_overridden(gpu)) return std::nullopt;
    reaches_visible = true;
  }
  if (reaches_visible) return idle(Severity::Note, "changes nothing for the visible GPUs, and would mislead another");
  const auto reaches = [&](const HiddenGpu& hidden) { return hidden.gpu.override_variable == setting; };
  if (!per_node || std::ranges::any_of(visibility.hidden, reaches)) return std::nullopt;
  return idle(Severity::Warning, fmt::format("names no GPU's node; {}", join_some(nodes, 8)));
}

// Nothing for hardware that is newer than the tables, unless the generations differ.
std::optional<OverrideRisk> risk_of(const VisibleGpu& gpu) {
  if (!is_overridden(gpu)) return OverrideRisk::Safe;
  const Processor* physical = gpu.physical.target.info();
  if (physical != nullptr) return override_risk(*physical, *gpu.reported.info());
  const auto generation = [](std::string_view name) { return name.substr(0, name.size() - 2); };
  if (generation(gpu.physical.target.processor) == generation(gpu.reported.processor)) return std::nullopt;
  return OverrideRisk::Harmful;
}

// The same override for each of the `gpus` that it reaches and suits, by their nodes.
std::optional<Fix> per_node_fix(const Variable& setting, std::vector<VisibleGpu> gpus, const Release& release) {
  std::erase_if(gpus, [&](const VisibleGpu& gpu) {
    return gpu.override_variable != setting || !may_be_offered(gpu.physical.target, gpu.reported.info());
  });
  if (gpus.empty() || !release.per_node_override) return std::nullopt;
  return by_nodes_fix(setting, gpus, std::string(trim(setting.value)));
}

Finding other_major_finding(const VisibleGpu& victim, const Visibility& visibility, const Release& release) {
  const Variable& setting = *victim.override_variable;
  Finding finding =
      bad_override(Severity::Error,
                   fmt::format("{} names another generation than the {}'s, so ROCm {} finds no GPU at all",
                               to_string(setting), victim.physical.target.processor, release.name),
                   {});
  const std::vector<VisibleGpu> others = gpus_hidden_by(HiddenGpu::Reason::RuntimeFails, visibility);
  finding.fixes = {per_node_fix(setting, others, release).value_or(unset_fix(setting))};
  if (!others.empty()) {
    finding.details = {{kNotAFix, "hiding that GPU: the runtime checks the override before it reads any device list"}};
  }
  return finding;
}

// Ways to keep the override from `victim` while the GPUs that it suits better go on as they are.
std::vector<Fix> narrowing_fixes(const VisibleGpu& victim, const std::vector<VisibleGpu>& visible,
                                 const Release& release) {
  const Variable& setting = *victim.override_variable;
  std::vector<VisibleGpu> suited;
  bool needed = false;
  for (const VisibleGpu& gpu : visible) {
    if (!risk_of(gpu) || risk_of(gpu) >= risk_of(victim)) continue;
    suited.push_back(gpu);
    needed = needed || (gpu.override_variable == setting && is_overridden(gpu));
  }
  std::vector<Fix> fixes;
  if (!suited.empty()) fixes.push_back(hide_gpus_fix("the " + victim.physical.target.processor, hip_list_for(suited)));
  if (auto fix = per_node_fix(setting, suited, release)) fixes.push_back(std::move(*fix));
  if (!needed) {
    const Processor* physical = victim.physical.target.info();
    const bool known = physical != nullptr && release.knows(*physical);
    fixes.push_back(unset_fix(
        setting, fmt::format(", and use {}code that is built for {}",
                             known ? "" : "a ROCm release that knows the GPU and ", victim.physical.target.processor)));
  }
  return fixes;
}

}  // namespace

std::vector<Finding> check_overrides(const Machine& machine, const Visibility& visibility, const Release& release) {
  std::vector<Finding> findings;
  for (const auto& [gpu, reason] : visibility.hidden) {
    if (reason == HiddenGpu::Reason::MalformedOverride) {
      findings.push_back(malformed_finding(*gpu.override_variable, visibility, release));
    } else if (reason == HiddenGpu::Reason::OverrideOfOtherMajor) {
      findings.push_back(other_major_finding(gpu, visibility, release));
    } else if (reason == HiddenGpu::Reason::UnknownProcessor && is_overridden(gpu)) {
      findings.push_back(unknown_result_finding(gpu, visibility.visible.empty(), release));
    }
  }
  for (const auto& [name, value] : machine.environment) {
    if (name != kOverrideVariable && !is_per_node_override_variable(name)) continue;
    if (auto finding = idle_finding({name, value}, machine, visibility, release))
      findings.push_back(std::move(*finding));
  }
  return findings;
}

std::optional<Finding> check_override_of(const VisibleGpu& gpu, const std::vector<VisibleGpu>& visible,
                                         const Release& release) {
  if (!gpu.override_variable || gpu.reported.info() == nullptr || !is_overridden(gpu)) return std::nullopt;
  const Variable& setting = *gpu.override_variable;
  const std::string& name = gpu.physical.target.processor;
  const std::string effect =
      fmt::format("{} makes the {} pose as {}", to_string(setting), name, gpu.reported.processor);
  const auto risk = risk_of(gpu);
  if (!risk) {
    return Finding{.code = Code::NotChecked,
                   .message = fmt::format("{}, and {} is newer than gfxcheck's tables", effect, name),
                   .fixes = {{Action::UpgradeGfxcheck, "use a newer gfxcheck"}}};
  }
  if (risk == OverrideRisk::Safe) return std::nullopt;
  const bool harmful = risk == OverrideRisk::Harmful;
  Finding finding = bad_override(harmful ? Severity::Error : Severity::Warning,
                                 effect + (harmful ? ", whose code it can't run" : ", which is risky"),
                                 narrowing_fixes(gpu, visible, release));
  finding.details = {harmful ? Detail{"you'd see", "the code loads; then the GPU faults or the machine hangs"}
                             : Detail{"why", std::string(kRiskyOverrideReason)}};
  return finding;
}

}  // namespace gfxcheck
