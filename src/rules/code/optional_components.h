// Real packages leave some GPUs out of some parts on purpose, and work without them. The table of known libraries
// says which parts those are.
#pragma once

#include <vector>

#include "findings/fault.h"

namespace gfxcheck {

/// The optional part that all of this file belongs to, or null.
const KnownLibrary* optional_part_of(const Inventory& inventory, const InventoryFile& file);

/// Turns into warnings what an optional part lacks: the GPU altogether, or some of its files. Code that is there and
/// can't be loaded stays an error. So does everything in a part that was named directly or is all the GPU code there
/// is, and on a release that lets a bundle without code break its neighbours.
void excuse_optional_components(const Inventory& inventory, const Situation& situation, std::vector<Fault>& faults);

/// The same for faults about the libraries that files need. Only a plug-in can lack one without stopping its host.
void excuse_optional_plugins(const Inventory& inventory, std::vector<Fault>& faults);

}  // namespace gfxcheck
