// The whole check of one GPU. A result is made from it, and so is the second check behind each piece of advice.
#pragma once

#include <vector>

#include "machine/visibility.h"
#include "rules/code/code_rules.h"

namespace gfxcheck {

/// One GPU of a machine, under one release.
struct GpuCase {
  const Machine& machine;
  /// In HIP's order.
  const std::vector<VisibleGpu>& visible;
  size_t index = 0;
  const Release& release;
  /// The release was named, so the machine's own copies of HIP don't count.
  bool release_named = false;

  const VisibleGpu& gpu() const { return visible[index]; }
  Situation situation() const;
};

CodeVerdict check_gpu(const Inventory& inventory, const GpuCase& which);

/// A GPU that was named, with no variable to change what the runtime makes of it.
inline bool is_bare_gpu(const Machine& machine) {
  return machine.origin == Machine::Origin::Named && machine.environment.empty();
}

}  // namespace gfxcheck
