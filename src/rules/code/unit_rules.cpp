#include "rules/code/unit_rules.h"

#include <algorithm>

#include "findings/fixes.h"
#include "rocm/compatibility.h"
#include "rules/code/unit/unit_check.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

constexpr Reason kNoCodeForGpu{Code::TargetMissing, "has no code for {gpu}"};
constexpr Reason kNoProcessorNamed{Code::TargetMissing, "was compiled without -mcpu, and so has code for no GPU"};
constexpr Reason kCodeForOtherSettings{Code::FeatureMismatch, "has code for {0}, but the GPU is {gpu}{1}"};
constexpr Reason kNotYetLinked{Code::NotChecked,
                               "has code for {gpu} that is not yet linked, so only its target was checked"};

/// A bare object is the case of one alternative.
void check_alternatives(UnitCheck& check) {
  const std::vector<const CodeObject*> selected = selected_objects(check.unit, check.gpu, check.release);
  for (const CodeObject* object : selected) {
    if (!loader_accepts(object->target, check.gpu, check.release)) {
      check.add_form_not_taken(*object, check.symptom(check.failures.refused));
      return;
    }
    check_selected_object(check, *object);
  }
  if (!selected.empty()) return;
  const CodeObject* of_unknown_target =
      find_where(check.unit.objects, [](const CodeObject& object) { return object.problem && !object.header; });
  if (of_unknown_target != nullptr) return check.add_damage(*of_unknown_target->problem);
  check.add_gap(check.symptom(check.failures.refused));
}

void check_unlinked(UnitCheck& check) {
  if (has_code_for(check.unit, check.context.situation)) {
    const Fix fix{Action::Link, "check the program or library that it is linked into"};
    check.add(check.finding(kNotYetLinked, {}, {fix}), nullptr);
  } else {
    check.add_gap(std::nullopt);
  }
}

Finding gap_finding(const InventoryFile& file, const Situation& situation, const std::vector<TargetId>& built_for) {
  const TargetId& gpu = situation.gpu;
  std::vector<Fix> fixes = rebuild_fixes(file.contents->producer, file.path.name(), gpu.processor);
  if (built_for.size() == 1 && built_for.front().processor == kNoProcessor) {
    return finding_for(kNoProcessorNamed, situation.judged_for(), {},
                       {{Action::Rebuild, "compile it with -mcpu=" + gpu.processor}});
  }
  const TargetId* for_other_settings = find_where(
      built_for, [&](const TargetId& code) { return is_meant_for({code.processor}, gpu, situation.release); });
  if (for_other_settings == nullptr) return finding_for(kNoCodeForGpu, situation.judged_for(), {}, std::move(fixes));

  fixes.resize(1);
  fixes[0].text += " (without xnack or sramecc, so that it fits either setting)";
  const std::string settings = to_string(TargetId{"", gpu.sramecc, gpu.xnack});
  return finding_for(kCodeForOtherSettings, situation.judged_for(), {to_string(*for_other_settings), settings},
                     std::move(fixes));
}

}  // namespace

void check_unit(const UnitContext& context, const LoadUnit& unit, std::vector<Fault>& faults) {
  UnitCheck check(context, unit, faults);
  switch (unit.kind) {
    case LoadUnit::Kind::Bundle:
    case LoadUnit::Kind::Kpack: return check_bundle(check);
    case LoadUnit::Kind::Bare:
    case LoadUnit::Kind::Alternatives: return check_alternatives(check);
    case LoadUnit::Kind::Unlinked: return check_unlinked(check);
  }
}

bool has_code_for(const LoadUnit& unit, const Situation& situation) {
  return std::ranges::any_of(unit.objects, [&](const CodeObject& object) {
    return object.target.processor == kSpirvTarget || is_meant_for(object.target, situation.gpu, situation.release);
  });
}

Fault gap_fault(const UnitContext& context, const LoadUnit* unit, std::vector<TargetId> built_for) {
  const InventoryFile& file = context.inventory.files[context.file];
  std::ranges::sort(built_for);
  built_for.erase(std::unique(built_for.begin(), built_for.end()), built_for.end());
  Finding finding = gap_finding(file, context.situation, built_for);
  finding.paths = {unit != nullptr ? unit_path(file, *unit) : file.path};
  return {.finding = std::move(finding),
          .file = context.file,
          .unit = unit,
          .is_gap = true,
          .built_for = std::move(built_for)};
}

}  // namespace gfxcheck
