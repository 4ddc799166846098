#pragma once

#include <string>
#include <vector>

#include "inventory/gatherer.h"

namespace gfxcheck {

bool is_known_plugin(const InventoryFile& file);

/// Reads what a known program or library opens while it runs, and gives the files that have GPU code. `program` is what
/// the process was started from. `named` is the plug-in that the host's variable names, if it is set.
std::vector<FileId> open_plugins(Gatherer& gatherer, FileId host, FileId program, const std::optional<Place>& named);

}  // namespace gfxcheck
