#pragma once

#include <vector>

#include "container/read_plan.h"

namespace gfxcheck {

/// Reads what the rules will look into for these GPUs, under any release, and no more. It asks the selection rule
/// itself, so the two can't drift apart.
ReadPlan reading_plan_for(std::vector<TargetId> gpus);

}  // namespace gfxcheck
