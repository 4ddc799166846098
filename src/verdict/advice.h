// Fixes that change the machine rather than the file: an override, a variable, a GPU to hide, another release. Each is
// offered only after the whole check has been run again on the machine as it would then be, and has passed.
#pragma once

#include <vector>

#include "verdict/gpu_check.h"
#include "verdict/question.h"

namespace gfxcheck {

/// `findings` were merged from `faults`.
void add_advice(const Inventory& inventory, const Question& question, const GpuCase& which,
                const std::vector<Fault>& faults, std::vector<Finding>& findings);

/// The targets that advice may try in place of this one.
std::vector<TargetId> targets_for_advice(const TargetId& gpu);

}  // namespace gfxcheck
