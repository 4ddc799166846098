#pragma once

#include <vector>

#include "rules/code/unit_rules.h"

namespace gfxcheck {

void check_sycl_unit(const UnitContext& context, const LoadUnit& unit, std::vector<Fault>& faults);

}  // namespace gfxcheck
