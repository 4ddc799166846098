#include "commands/diff/part_states.h"

#include <algorithm>
#include <set>

#include "rules/code/code_rules.h"
#include "rules/code/input_rules.h"
#include "rules/code/need_rules.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

PartState state_of(const Fault& fault) {
  const Verdict verdict = verdict_of(fault.finding);
  // `check` only warns of an optional component's gap, but the component doesn't load.
  if (verdict == Verdict::Fail || fault.is_gap) return PartState::Broken;
  if (verdict == Verdict::Unknown) return PartState::Unchecked;
  return fault.finding.code == Code::CodeObjectVersion ? PartState::Doubtful : PartState::Loads;
}

}  // namespace

Build::Build(const Inventory& inventory, const Parts& parts, size_t part_count)
    : inventory_(inventory),
      parts_(parts),
      part_count_(part_count),
      lasting_faults_(check_needs(inventory, false)),
      has_one_soname_(std::ranges::any_of(
          all_releases(), [&](const Release& release) { return check_hip_soname(inventory, release).empty(); })) {
  append(lasting_faults_, check_inputs(inventory));
}

PartId Build::unit_part(FileId file, const LoadUnit* unit) const {
  return parts_.of_unit[file][unit - inventory_.files[file].contents->units.data()];
}

std::vector<PartId> Build::parts_hit(const Fault& fault, bool file_partly_loads) const {
  const bool is_optional = fault.is_gap && fault.finding.severity != Severity::Error;
  std::vector<PartId> hit;
  if (!is_optional) hit.push_back(kWholeBuild);
  if (fault.library) hit.push_back(parts_.of_library[*fault.library]);
  if (!fault.file) return hit;
  if (fault.unit != nullptr) hit.push_back(unit_part(*fault.file, fault.unit));
  // A library that takes in an optional component for other GPUs has lost nothing.
  if (!is_optional || fault.unit == nullptr || !file_partly_loads) append(hit, parts_.of_file[*fault.file]);
  return hit;
}

PartStates Build::judge(const TargetId& gpu, const Release& release) const {
  CodeVerdict verdict = check_code(inventory_, {gpu, release});
  std::vector<Fault> soname_faults = check_hip_soname(inventory_, release);
  // Kernel files that would load are of no use under a release in which their library can't start.
  if (!soname_faults.empty() && has_one_soname_) verdict.units.clear();
  append(verdict.faults, std::move(soname_faults));
  append(verdict.faults, lasting_faults_);

  std::set<const LoadUnit*> refused;
  for (const Fault& fault : verdict.faults) {
    if (state_of(fault) == PartState::Broken) refused.insert(fault.unit);
  }
  PartStates states{std::vector(part_count_, PartState::Absent)};
  std::vector<bool> partly_loads(inventory_.files.size());
  for (const auto& [file, unit] : verdict.units) {
    states.of_part[kWholeBuild] = states.of_part[unit_part(file, unit)] = PartState::Loads;
    for (const PartId part : parts_.of_file[file]) states.of_part[part] = PartState::Loads;
    if (!refused.contains(unit)) partly_loads[file] = states.anything_loads = true;
  }
  // Several libraries can share one archive of kernels, so a library's own files don't always speak for it.
  for (const PartId library : parts_.of_library) states.of_part[library] = states.of_part[kWholeBuild];
  for (Fault& fault : verdict.faults) {
    const PartState state = state_of(fault);
    if (state == PartState::Loads) continue;
    std::vector<PartId> hit = parts_hit(fault, fault.file && partly_loads[*fault.file]);
    for (const PartId part : hit) states.of_part[part] = std::max(states.of_part[part], state);
    states.faults.push_back({std::move(fault), state, std::move(hit)});
  }
  return states;
}

}  // namespace gfxcheck
