// Libraries that are all there, and that the dynamic loader may still refuse.
#pragma once

#include <vector>

#include "findings/fault.h"

namespace gfxcheck {

/// ROCm functions and symbol versions that nothing defines.
std::vector<Fault> check_host_symbols(const Inventory& inventory);

std::vector<Fault> check_executable_stacks(const Inventory& inventory);

/// A folder holds many optional plug-ins whose troubles are nobody's concern. Those of GPU code, ROCm's runtimes and
/// named files are, and those of what they need.
bool is_of_concern(const Inventory& inventory, FileId file);

}  // namespace gfxcheck
