#pragma once

#include <functional>
#include <string>
#include <vector>

#include "machine/machine.h"
#include "verdict/policy.h"
#include "verdict/release_choice.h"

namespace gfxcheck {

/// The same inputs, read as far as a GPU with this target needs. May be called from several threads.
using InventoryFor = std::function<const Inventory&(const TargetId& gpu)>;

struct Question {
  enum class Advice { All, OverridesOnly };

  /// Empty if no GPU was found and none named.
  std::vector<Machine> machines;
  /// Empty to choose one for each machine.
  std::vector<ReleaseChoice> releases;
  Policy policy;
  /// Whether having no GPU to judge for leaves the answer unknown.
  bool gpu_required = false;
  /// Findings about the question itself.
  std::vector<Finding> remarks;
  Advice advice = Advice::All;
  /// For advice, which asks about other targets than the machines have. Empty if the inventory was read in full.
  InventoryFor inventory_for;
};

}  // namespace gfxcheck
