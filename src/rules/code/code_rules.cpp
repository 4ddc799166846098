#include "rules/code/code_rules.h"

#include <algorithm>
#include <set>

#include "rules/code/cache_rules.h"
#include "rules/code/families.h"
#include "rules/code/kernel_library_rules.h"
#include "rules/code/link_inputs.h"
#include "rules/code/object_rules.h"
#include "rules/code/offload_rules.h"
#include "rules/code/optional_components.h"
#include "rules/code/unit_rules.h"

namespace gfxcheck {
namespace {

/// A file that was linked without a library lacks other symbols in each bundle, and that is still one cause.
void pool_undefined_symbols(std::span<Fault> faults) {
  constexpr size_t kMostSymbols = 256;
  std::vector<Fault*> pooled;
  std::set<std::string> symbols;
  for (Fault& fault : faults) {
    if (fault.finding.code != Code::UndefinedSymbol || fault.finding.severity != Severity::Error) continue;
    const std::vector<std::string>& names = fault.object->contents->undefined_symbols;
    if (names.empty()) continue;
    pooled.push_back(&fault);
    if (symbols.size() < kMostSymbols) symbols.insert(names.begin(), names.end());
  }
  if (pooled.size() < 2) return;
  const Finding all =
      undefined_symbols_finding({symbols.begin(), symbols.end()}, Severity::Error, pooled[0]->object->header->version);
  for (Fault* fault : pooled) {
    fault->finding.message = all.message;
    fault->finding.cause = all.cause;
    fault->finding.fixes = all.fixes;
  }
}

void check_file(const UnitContext& context, CodeVerdict& verdict) {
  const InventoryFile& file = context.inventory.files[context.file];
  const std::vector<LoadUnit>& units = file.contents->units;
  const bool has_choice = std::ranges::any_of(
      units, [&](const LoadUnit& unit) { return unit.one_of_several && has_code_for(unit, context.situation); });
  // The code for this GPU may have been in the part that is damaged.
  const bool skip_misfits = has_choice || !file.contents->problems.empty();
  const size_t first_fault = verdict.faults.size();
  for (const LoadUnit& unit : units) {
    if (unit.one_of_several && skip_misfits && !has_code_for(unit, context.situation)) continue;
    verdict.units.emplace_back(context.file, &unit);
    check_unit_by_its_loader(context, unit, verdict.faults);
  }
  pool_undefined_symbols(std::span(verdict.faults).subspan(first_fault));
}

}  // namespace

bool is_for_some_gpus(const InventoryFile& file) { return (!file.tags.empty() || file.cache) && !is_test_data(file); }

CodeVerdict check_code(const Inventory& inventory, const Situation& situation) {
  CodeVerdict verdict;
  std::vector<bool> selected(inventory.files.size(), true);
  leave_out_link_inputs(inventory, situation, selected, verdict.faults);
  check_caches(inventory, situation, selected, verdict.faults);
  select_files(inventory, situation, selected, verdict.faults);
  for (size_t library = 0; library < inventory.libraries.size(); ++library) {
    check_kernel_library({inventory, library, situation, selected, verdict});
  }
  for (FileId id = 0; id < inventory.files.size(); ++id) {
    const InventoryFile& file = inventory.files[id];
    const KernelLibrary* library = file.library ? &inventory.libraries[*file.library] : nullptr;
    if (!selected[id] || (library != nullptr && library->unused)) continue;
    if (is_for_some_gpus(file)) add_problems(inventory, id, verdict.faults);
    const bool judged_by_reference = library != nullptr && library->kind == KernelLibrary::Kind::Kpack;
    if (!judged_by_reference && !file.contents->is_runtime()) check_file({inventory, situation, id}, verdict);
  }
  excuse_optional_components(inventory, situation, verdict.faults);
  return verdict;
}

}  // namespace gfxcheck
