// Targets as file and folder names carry them: "Kernels.so-000-gfx90a-xnack-.hsaco", "gfx942", "amd-gfx11xx".
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rocm/target_id.h"

namespace gfxcheck {

/// The targets in one name. A processor that ends in "x" is a pattern: gfx110x, gfx11xx, and gfx9xx for "gfx9".
std::vector<TargetId> targets_in_name(std::string_view name);

inline bool is_pattern(const TargetId& named) { return named.processor.ends_with('x'); }

/// Whether a file with this target in its name is meant for the GPU: its own, its generic one, or a pattern.
bool name_covers(const TargetId& named, const TargetId& gpu);

}  // namespace gfxcheck
