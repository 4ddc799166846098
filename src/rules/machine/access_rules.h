// Whether a process can reach the GPUs at all: the driver, the device files, containers and WSL.
#pragma once

#include <vector>

#include "findings/finding.h"
#include "machine/machine.h"

namespace gfxcheck {

/// If no GPU can be reached, there is an error among them.
std::vector<Finding> check_access(const Machine& machine);

}  // namespace gfxcheck
