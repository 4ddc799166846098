// What `run` has to say where the rules give no cause.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/run/failures.h"
#include "commands/run/run.h"

namespace gfxcheck {

/// "ended with exit status 1", "was stopped by the time limit".
std::string ending_text(const Ending& ending);

/// For a failed call that no fault explains. `name` is what the report calls its code. Nothing if the failure is one
/// that programs ordinarily put up with.
std::optional<Finding> unexplained_failure(const WatchedCall& call, const std::string& name, const Ending& ending,
                                           bool any_code_loaded);

/// For a call that HIP answered with "no device", where the rules see nothing wrong with the machine.
Finding no_gpu_found(const WatchedCall& call, const Ending& ending);
Fix run_on_virtual_gpu();

/// Why a run in which no load failed is still no pass, and what else its reader should know.
std::vector<Finding> findings_on_command(const std::string& program, const WatchedCommand& watched, bool has_failure);

Finding virtual_gpu_note();

}  // namespace gfxcheck
