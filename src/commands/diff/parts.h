// A build can lose a GPU in one part while another part hides the loss, by having failed all along or by being
// optional. So builds are compared part by part, and a part has the same number in both.
#pragma once

#include <string>
#include <vector>

#include "inventory/inventory.h"

namespace gfxcheck {

using PartId = size_t;
inline constexpr PartId kWholeBuild = 0;

/// The parts of one build.
struct Parts {
  /// By FileId: the file itself, then the families and the kernel library that it belongs to.
  std::vector<std::vector<PartId>> of_file;
  /// By FileId, then by the unit's place in the file.
  std::vector<std::vector<PartId>> of_unit;
  std::vector<PartId> of_library;
};

struct MatchedParts {
  Parts before;
  Parts after;
  size_t count = 0;
  std::vector<std::string> files_gone;
};

MatchedParts match_parts(const Inventory& before, const Inventory& after);

}  // namespace gfxcheck
