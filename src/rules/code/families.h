// The files under one folder whose names carry targets (a_gfx90a.co, gfx942/a.co) are a family, and alternatives to
// each other: the GPU must have files in each family, and those for other GPUs are no error.
#pragma once

#include <vector>

#include "findings/fault.h"

namespace gfxcheck {

/// Takes out of `selected` the files that a program on this GPU wouldn't load. Adds a fault for each family that has
/// nothing for the GPU, unless a kernel library with rules of its own is to judge it, and a warning for each name that
/// only other GPUs have.
void select_files(const Inventory& inventory, const Situation& situation, std::vector<bool>& selected,
                  std::vector<Fault>& faults);

}  // namespace gfxcheck
