// A machine as the virtual driver presents it: node 0 is the CPU, and the GPUs within reach follow in order.
#pragma once

#include <string>

#include "machine/machine.h"
#include "probe/scratch_folder.h"

namespace gfxcheck {

/// Describes it in the scratch folder, and returns the variables that put it in place of this machine for a process
/// that has `environment`. Throws ProbeError.
Environment virtual_driver_variables(const Machine& machine, const Environment& environment,
                                     const ScratchFolder& scratch);

/// With only the GPUs within reach, under the driver's node numbers.
Machine as_presented(Machine machine);

/// Those of its variables that choose GPUs and code. A description is an input, and others could make the child open a
/// library or write a file.
Environment virtual_variables(const Machine& machine);

}  // namespace gfxcheck
