#include "rules/code/offload_rules.h"

#include <algorithm>

#include "rules/code/openmp_rules.h"
#include "rules/code/sycl_rules.h"

namespace gfxcheck {

void check_unit_by_its_loader(const UnitContext& context, const LoadUnit& unit, std::vector<Fault>& faults) {
  switch (unit.loader) {
    case Loader::Hip: return check_unit(context, unit, faults);
    case Loader::LibOmpTarget: return check_libomptarget_unit(context, unit, faults);
    case Loader::LibGomp: return check_libgomp_unit(context, unit, faults);
    case Loader::Sycl: return check_sycl_unit(context, unit, faults);
  }
}

bool loads_only_through_hsa(const Inventory& inventory) {
  const auto is_openmp = [](const LoadUnit& unit) {
    return unit.loader == Loader::LibOmpTarget || unit.loader == Loader::LibGomp;
  };
  bool any = false;
  for (const InventoryFile& file : inventory.files) {
    if (!file.contents->has_loadable_code()) continue;
    if (file.contents->kpack_reference || !std::ranges::all_of(file.contents->units, is_openmp)) return false;
    any = true;
  }
  return any;
}

}  // namespace gfxcheck
