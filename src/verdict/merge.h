#pragma once

#include <vector>

#include "findings/fault.h"

namespace gfxcheck {

/// One finding for each cause, however many bundles and files share it, with the error that a user would hit first in
/// front. `release` is null for faults that concern no GPU.
std::vector<Finding> merge_faults(const std::vector<Fault>& faults, const Inventory& inventory, const Release* release);

}  // namespace gfxcheck
