// Needed libraries: those that are missing, and runtimes that don't belong together.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "findings/fault.h"

namespace gfxcheck {

/// With `self_contained`, a ROCm library that the inputs lack is an error even if the system has it.
std::vector<Fault> check_needs(const Inventory& inventory, bool self_contained);

/// Files that need the libamdhip64 of another major release than this one, or than those `installed` beside it.
std::vector<Fault> check_hip_soname(const Inventory& inventory, const Release& release,
                                    const std::vector<RuntimeCopy>& installed = {});

/// The highest N of the libamdhip64.so.N that the inputs need.
std::optional<int> needed_hip_soname(const Inventory& inventory);

/// The ROCm libraries that the inputs need and that were not looked for.
std::vector<std::string> unchecked_libraries(const Inventory& inventory);

}  // namespace gfxcheck
