#pragma once

#include <vector>

#include "rules/code/unit_rules.h"

namespace gfxcheck {

/// For a program built by clang, flang or AMD's compilers.
void check_libomptarget_unit(const UnitContext& context, const LoadUnit& unit, std::vector<Fault>& faults);

/// For one built by GCC.
void check_libgomp_unit(const UnitContext& context, const LoadUnit& unit, std::vector<Fault>& faults);

}  // namespace gfxcheck
