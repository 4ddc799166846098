#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rocm/runtime_copy.h"
#include "support/environment.h"

namespace gfxcheck {

class Tree;

/// The ROCm release that the surroundings of the libamdhip64 at `path` name: .info/version in its prefix, the prefix's
/// own name (rocm-7.2.0, core-7.11), or the version of the wheel that installed it.
std::optional<RocmVersion> release_beside(Tree& tree, const std::string& path);

/// Each libamdhip64 under ROCM_PATH, on the loader's path and under /opt/rocm*, in that order. None is loaded.
std::vector<RuntimeCopy> find_installed_runtimes(const Environment& environment);
std::vector<RuntimeCopy> find_installed_runtimes(const Environment& environment, Tree& system);

}  // namespace gfxcheck
