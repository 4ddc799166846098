#pragma once

#include <vector>

#include "inventory/inventory.h"

namespace gfxcheck {

/// What the `needers` ask of ROCm's libraries and nothing in the `process` defines. Empty unless the symbols of every
/// file in the process were read.
std::vector<UnmetSymbol> find_unmet_symbols(const Inventory& inventory, const std::vector<FileId>& process,
                                            const std::vector<FileId>& needers);

}  // namespace gfxcheck
