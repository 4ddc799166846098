// How the child is started: under which loader, and with which variables.
#pragma once

#include <optional>
#include <string>

#include "machine/machine.h"
#include "probe/child_process.h"
#include "probe/scratch_folder.h"

namespace gfxcheck {

struct ProbeSetup {
  /// The path of libamdhip64.
  std::string library;
  /// Its GPUs and variables are presented by the virtual driver. Nothing for this machine's real GPUs.
  std::optional<Machine> virtual_machine;
  /// The user's.
  Environment environment;
  /// For starting HIP, and for each image.
  std::chrono::milliseconds time_limit = std::chrono::minutes(1);
};

/// Throws ProbeError.
Launch hip_launch(const ProbeSetup& setup, const ScratchFolder& scratch);

}  // namespace gfxcheck
