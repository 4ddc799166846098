// Which of a process's calls really failed. Not every error is a failure: programs try one file after another, and
// look for a kernel in each of their modules.
#pragma once

#include <string>
#include <vector>

#include "findings/finding.h"
#include "probe/watched_command.h"

namespace gfxcheck {

using Processes = std::vector<const WatchedProcess*>;
using Calls = std::vector<const WatchedCall*>;

/// Earliest first.
Calls failed_calls(const Processes& processes);

bool has_loaded_code(const WatchedProcess& process);

/// A load by path of a file that is not there.
bool lacks_its_file(const WatchedCall& call);

/// Whether the failure is the runtime's refusal of the code, rather than a wrong argument, a lack of memory or a fault
/// in an earlier kernel.
bool is_refusal(const WatchedCall& call, const Ending& ending);

Symptom seen_symptom(const WatchedCall& call, const Ending& ending);

}  // namespace gfxcheck
