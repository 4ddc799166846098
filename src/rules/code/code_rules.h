#pragma once

#include <vector>

#include "findings/fault.h"

namespace gfxcheck {

struct CodeVerdict {
  std::vector<Fault> faults;
  /// The units that a program on this GPU would load, with their files.
  std::vector<std::pair<FileId, const LoadUnit*>> units;
};

/// All that depends on both the files and the GPU. A pure function, which advice calls again to try other releases
/// and overrides.
CodeVerdict check_code(const Inventory& inventory, const Situation& situation);

/// Whether a file's damage concerns only the GPUs that would load it, and so is reported by `check_code`.
bool is_for_some_gpus(const InventoryFile& file);

}  // namespace gfxcheck
