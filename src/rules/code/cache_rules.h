// A cache of compiled kernels is keyed by target. Other GPUs' entries are never loaded, and a missing one is compiled.
#pragma once

#include <vector>

#include "findings/fault.h"

namespace gfxcheck {

/// Takes other GPUs' entries out of `selected`, and adds what only the cache's own records can tell.
void check_caches(const Inventory& inventory, const Situation& situation, std::vector<bool>& selected,
                  std::vector<Fault>& faults);

}  // namespace gfxcheck
