#pragma once

#include "commands/check/check.h"
#include "verdict/judge.h"

namespace gfxcheck {

/// Finds the HIP library that `--hip-library` or `--probe` calls for, and makes its release the question's if none was
/// named. Returns what probes each result; nothing without `--probe`. The prober refers to its arguments.
Prober prepare_probe(const CheckRequest& request, const Inventory& inventory, Question& question);

}  // namespace gfxcheck
