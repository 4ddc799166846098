// GPU code that another library than HIP's own start-up code loads: OpenMP's runtimes and SYCL's.
#pragma once

#include <vector>

#include "rules/code/unit_rules.h"

namespace gfxcheck {

/// `check_unit`, by the rules of whichever library loads the unit.
void check_unit_by_its_loader(const UnitContext& context, const LoadUnit& unit, std::vector<Fault>& faults);

/// Whether there is GPU code, and OpenMP loads all of it. HIP's variables then mean nothing.
bool loads_only_through_hsa(const Inventory& inventory);

}  // namespace gfxcheck
