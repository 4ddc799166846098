// Does with one load unit what the release does: select an entry, then check the object.
#pragma once

#include <vector>

#include "findings/fault.h"

namespace gfxcheck {

struct UnitContext {
  const Inventory& inventory;
  const Situation& situation;
  /// The file that holds the unit.
  FileId file = 0;
};

/// Adds nothing if the unit loads and there is nothing to warn of.
void check_unit(const UnitContext& context, const LoadUnit& unit, std::vector<Fault>& faults);

/// Whether some object of the unit is meant for this GPU, whether or not the release would load it.
bool has_code_for(const LoadUnit& unit, const Situation& situation);

/// The fault for code that is all for other GPUs or settings. `unit` may be null for a family of files.
Fault gap_fault(const UnitContext& context, const LoadUnit* unit, std::vector<TargetId> built_for);

}  // namespace gfxcheck
