// What is wrong with the inputs, whatever the GPU.
#pragma once

#include <vector>

#include "findings/fault.h"

namespace gfxcheck {

/// Damage, but for that of files which only some GPUs would load; and inputs that hold no GPU code.
std::vector<Fault> check_inputs(const Inventory& inventory);

/// All damage, down to single objects: for commands that judge nothing.
std::vector<Finding> all_problems(const Inventory& inventory);

}  // namespace gfxcheck
