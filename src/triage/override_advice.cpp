#include "triage/override_advice.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "rocm/override.h"
#include "support/ranges.h"
#include "triage/clues.h"

namespace gfxcheck::triage {
namespace {

bool can_pose_as(const ReportedGpu& gpu, const Processor& posed_as) {
  return gpu.info() != nullptr && (gpu.info() == &posed_as || has(override_candidates(*gpu.info()), &posed_as));
}

bool knows_the_gpu(const Facts& facts) {
  const ReportedMachine& machine = facts.machine;
  if (machine.doubtful || machine.other_in_field || machine.only_disguised) return false;
  return facts.override_works() && facts.gpu() != nullptr && facts.gpu()->info() != nullptr;
}

bool build_has(const Facts& facts, std::string_view processor) {
  if (facts.build.targets.empty()) return is_usually_built(processor);
  return std::ranges::any_of(facts.build.targets, [&](const TargetId& code) { return code.processor == processor; });
}

bool was_in_vain(const Facts& facts, const Processor& posed_as) {
  return std::ranges::any_of(facts.variables, [&](const ReportedVariable& variable) {
    return variable.name.starts_with(kFoldedOverride) && !variable.helped &&
           processor_of_override(variable.value) == &posed_as;
  });
}

constinit const Pattern kAgentName{R"(^name: +(gfx\w+)$)"};
constinit const Pattern kAgentNode{R"(^node: +(\d{1,3})$)"};
constinit const Pattern kDoctorsRow{R"((gfx\w+)\S*(?: as \S+)?, node (\d{1,3})\b)"};

// From rocminfo or `doctor`. Empty if neither is there, or if several GPUs have the processor.
std::string node_of(std::string_view processor, const std::vector<Line>& lines) {
  std::vector<std::string_view> nodes;
  std::string_view agent;
  for (const Line& line : lines) {
    if (const auto name = kAgentName.find(line.folded)) agent = (*name)[1];
    const auto node = kAgentNode.find(line.folded);
    if (node && std::exchange(agent, {}) == processor) add_unique(nodes, (*node)[1]);
    const auto row = kDoctorsRow.find(line.folded);
    if (row && (*row)[1] == processor) add_unique(nodes, (*row)[2]);
  }
  return nodes.size() == 1 ? std::string(nodes.front()) : "";
}

std::optional<Fix> override_for_one_node(const Facts& facts, const Processor& posed_as) {
  const bool unread = facts.release && !(facts.rules && facts.rules->per_node_override);
  if (unread || facts.machine.others_named) return std::nullopt;
  const Processor& physical = *facts.gpu()->info();
  const std::string node = node_of(physical.name, facts.lines);
  Fix fix = override_fix(physical, posed_as, fmt::format("{}_{}", kOverrideVariable, node.empty() ? "N" : node));
  if (node.empty()) fix.text += fmt::format(", where N is the Node of the {} in rocminfo", physical.name);
  fix.text += ". The plain variable would hit the other GPU too; hide that one if the build has no code for it";
  if (!facts.release) {
    fix.text += fmt::format(" (needs ROCm {} or later)", first_release_with(&Release::per_node_override)->name);
  }
  return fix;
}

// Whether every GPU that may be in the machine is known, and can run that code.
bool may_override_all(const Facts& facts, const Processor& posed_as) {
  const ReportedMachine& machine = facts.machine;
  if (!knows_the_gpu(facts) || machine.others_named) return false;
  if (machine.cpu_graphics && !can_pose_as(*machine.cpu_graphics, posed_as)) return false;
  if (facts.has(Mark::IntegratedGpu) && !machine.cpu_graphics &&
      std::ranges::none_of(machine.gpus, &ReportedGpu::integrated)) {
    return false;
  }
  return std::ranges::all_of(machine.gpus, [&](const ReportedGpu& gpu) { return can_pose_as(gpu, posed_as); });
}

}  // namespace

std::optional<Fix> override_as(const Facts& facts, const Processor& posed_as) {
  if (!knows_the_gpu(facts) || !has(override_candidates(*facts.gpu()->info()), &posed_as)) return std::nullopt;
  if (may_override_all(facts, posed_as)) return override_fix(*facts.gpu()->info(), posed_as);
  return override_for_one_node(facts, posed_as);
}

std::optional<Fix> override_narrowed_to_card(const Facts& facts) {
  const Processor* posed_as = facts.posed_as();
  if (posed_as == nullptr || may_override_all(facts, *posed_as)) return std::nullopt;
  return override_as(facts, *posed_as);
}

std::optional<Fix> override_to_offer(const Facts& facts) {
  if (!knows_the_gpu(facts)) return std::nullopt;
  const Processor& physical = *facts.gpu()->info();
  for (const ReportedVariable& variable : facts.variables) {
    const Processor* helped = variable.helped ? processor_of_override(variable.value) : nullptr;
    if (helped == nullptr || variable.name != kFoldedOverride) continue;
    if (std::optional<Fix> fix = override_as(facts, *helped)) return fix;
  }
  if (!facts.build.targets.empty() && build_has(facts, physical.name)) return std::nullopt;
  for (const Processor* posed_as : override_candidates(physical)) {
    // Where nothing is known of the build, a GPU that builds usually have gains nothing by posing as another.
    const bool pointless = facts.build.targets.empty() && is_usually_built(physical.name) && !facts.shows(kNoGpu);
    if (pointless || !build_has(facts, posed_as->name) || was_in_vain(facts, *posed_as)) continue;
    std::optional<Fix> fix = override_as(facts, *posed_as);
    if (fix && facts.build.targets.empty()) {
      fix->text += fmt::format(". The build must have {} code, as most do", posed_as->name);
    }
    return fix;
  }
  return std::nullopt;
}

}  // namespace gfxcheck::triage
