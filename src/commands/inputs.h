#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "inventory/collect.h"

namespace gfxcheck {

/// What every command that reads files is told.
struct InputOptions {
  std::vector<std::string> paths;
  std::string root;
  /// Patterns for `path_matches`.
  std::vector<std::string> skip;
  Limits limits;
  /// 0 for every core.
  uint64_t jobs = 0;
  Progress progress;
  /// Also find out which installed package owns each file.
  bool name_packages = false;
};

/// Completes `request` from the options and runs it.
Inventory read_inputs(const InputOptions& options, CollectRequest request);

}  // namespace gfxcheck
