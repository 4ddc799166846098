#pragma once

#include "commands/command.h"
#include "commands/inputs.h"

namespace gfxcheck {

/// `--jobs` and the limits.
void declare_reading_options(Options& options, InputOptions& inputs);

/// Those, with the paths and `--root`.
void declare_input_options(Options& options, InputOptions& inputs);

}  // namespace gfxcheck
