// How far a merged finding reaches: what its files were built for, and how much of them is lost.
#pragma once

#include <span>

#include "findings/fault.h"

namespace gfxcheck {

inline constexpr size_t kMostKernelsNamed = 8;

/// Adds details to the finding that was merged from `faults`, which are sorted by path.
void describe_extent(std::span<const Fault* const> faults, const Inventory& inventory, const Release* release,
                     Finding& finding);

}  // namespace gfxcheck
