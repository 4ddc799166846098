#include "verdict/second_check.h"

#include <algorithm>

#include "rocm/override.h"
#include "rules/machine/override_rules.h"
#include "support/ranges.h"
#include "verdict/program_environment.h"

namespace gfxcheck {
namespace {

std::optional<size_t> place_among(const std::vector<VisibleGpu>& visible, const Gpu& gpu) {
  const VisibleGpu* found = find_where(visible, [&](const VisibleGpu& each) { return each.physical.node == gpu.node; });
  return found != nullptr ? std::optional<size_t>(found - visible.data()) : std::nullopt;
}

}  // namespace

bool SecondCheck::passes(const Gpu& gpu, const VariableChanges& changes) const {
  const Machine machine = machine_after(changes);
  const std::vector<VisibleGpu> visible = visible_gpus(machine, first_.release);
  const auto index = place_among(visible, gpu);
  if (!index) return false;
  for (const VisibleGpu& other : visible) {
    if (other.physical.target.processor != gpu.target.processor && is_harmed(other)) return false;
  }
  const std::vector<Fault> faults = faults_of({machine, visible, *index, first_.release, first_.release_named});
  return std::ranges::all_of(faults, [](const Fault& fault) { return verdict_of(fault.finding) == Verdict::Pass; });
}

std::vector<VisibleGpu> SecondCheck::visible_after(const VariableChanges& changes) const {
  return visible_gpus(machine_after(changes), first_.release);
}

std::optional<std::vector<Fault>> SecondCheck::faults_under(const Release& release) const {
  const std::vector<VisibleGpu> visible = visible_gpus(first_.machine, release);
  const auto index = place_among(visible, first_.gpu().physical);
  if (!index) return std::nullopt;
  return faults_of({first_.machine, visible, *index, release, true});
}

Machine SecondCheck::machine_after(const VariableChanges& changes) const {
  Machine machine = first_.machine;
  for (const auto& [name, value] : changes) {
    machine.environment.erase(name);
    if (value) machine.environment.emplace(name, *value);
  }
  return as_programs_see_it(std::move(machine), inventory_);
}

bool SecondCheck::is_harmed(const VisibleGpu& other) const {
  if (!is_overridden(other)) return false;
  const auto before = place_among(first_.visible, other.physical);
  if (before && first_.visible[*before].reported.processor == other.reported.processor) return false;
  const Processor* physical = other.physical.target.info();
  return physical == nullptr || override_risk(*physical, *other.reported.info()) != OverrideRisk::Safe;
}

std::vector<Fault> SecondCheck::faults_of(const GpuCase& which) const {
  const Inventory& inventory = question_.inventory_for ? question_.inventory_for(which.gpu().reported) : inventory_;
  std::vector<Fault> faults = check_gpu(inventory, which).faults;
  Exempter(question_.policy).apply(faults, which.gpu().physical.target);
  return faults;
}

}  // namespace gfxcheck
