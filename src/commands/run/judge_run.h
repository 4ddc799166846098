// From the record of one run to its verdict.
#pragma once

#include <optional>

#include "commands/run/loaded_files.h"
#include "commands/run/run.h"

namespace gfxcheck {

struct JudgedRun {
  CommandRun run;
  CheckReport check;
};

/// `image_names` gains the images of this run that failed from memory.
JudgedRun judge_run(const RunRequest& request, const std::optional<Machine>& virtual_machine,
                    const WatchedCommand& watched, ImageNames& image_names);

/// Leaves the verdict of `whole` as it is.
void add_report(CheckReport& whole, CheckReport part);

}  // namespace gfxcheck
