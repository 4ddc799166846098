#pragma once

#include "inventory/gatherer.h"

namespace gfxcheck {

/// Resolves each program's and library's needs as the dynamic loader would, without running anything. Without
/// `system`, only needs that the inputs meet themselves are followed. Fills in the inventory's needs, clashes,
/// dangling links and runtime.
void follow_needs(Gatherer& gatherer, Tree* system, const Environment& environment);

}  // namespace gfxcheck
