// What HSA_OVERRIDE_GFX_VERSION does to a machine. No file is known here, so these rules never suggest a new override:
// they only mend, narrow or remove the one that is set.
#pragma once

#include <optional>
#include <vector>

#include "findings/finding.h"
#include "machine/visibility.h"

namespace gfxcheck {

/// Overrides that are malformed, name a processor that the release doesn't know, or have no effect.
std::vector<Finding> check_overrides(const Machine& machine, const Visibility& visibility, const Release& release);

/// An override that this GPU's hardware can't run, or may not.
std::optional<Finding> check_override_of(const VisibleGpu& gpu, const std::vector<VisibleGpu>& visible,
                                         const Release& release);

inline bool is_overridden(const VisibleGpu& gpu) { return gpu.reported.processor != gpu.physical.target.processor; }

}  // namespace gfxcheck
