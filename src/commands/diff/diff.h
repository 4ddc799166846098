#pragma once

#include <string>
#include <vector>

#include "commands/diff/comparison.h"
#include "commands/inputs.h"

namespace gfxcheck {

struct DiffRequest {
  std::string old_path;
  std::string new_path;
  /// For both sides; its paths are not used.
  InputOptions reading;
  /// Lists as `--gpu` and `--rocm` take them.
  std::vector<std::string> gpus;
  std::vector<std::string> releases;
};

/// Throws UsageError if the request makes no sense. Trouble with the inputs is in the report.
DiffReport run_diff(const DiffRequest& request);

}  // namespace gfxcheck
