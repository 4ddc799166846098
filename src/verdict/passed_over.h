// Where a file has no code for the GPU: the code that it does have, and why the runtime takes none of it.
#pragma once

#include <vector>

#include "findings/fault.h"

namespace gfxcheck {

/// Adds details for `--verbose`, about each finding's first file. `findings` were merged from `faults`.
void note_passed_over(const std::vector<Fault>& faults, const Situation& situation, std::vector<Finding>& findings);

}  // namespace gfxcheck
