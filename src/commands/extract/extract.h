#pragma once

#include <string>
#include <vector>

#include "commands/inputs.h"
#include "commands/listing.h"

namespace gfxcheck {

struct ExtractRequest {
  InputOptions inputs;
  std::string output;
  /// If any, only the objects that run on one of them.
  std::vector<std::string> gpus;
};

/// Lists what was written. Writes only inside the output folder, and never over another file.
Listing run_extract(const ExtractRequest& request);

}  // namespace gfxcheck
