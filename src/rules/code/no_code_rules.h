// An input without GPU code is usually the wrong download. But a stack has many packages, of which few hold the code,
// and some programs open theirs only while they run.
#pragma once

#include <vector>

#include "findings/finding.h"
#include "inventory/inventory.h"

namespace gfxcheck {

/// A finding for each input that has no GPU code and doesn't belong with one that has. An input that is `damaged` may
/// have had some.
std::vector<Finding> check_for_gpu_code(const Inventory& inventory, const std::vector<bool>& damaged);

}  // namespace gfxcheck
