// Runs a command to its end with the watcher in each of its processes.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "machine/machine.h"
#include "probe/record.h"
#include "probe/scratch_folder.h"

namespace gfxcheck {

struct WatchSetup {
  /// The program, which is looked for on PATH, and its arguments.
  std::vector<std::string> words;
  Environment environment;
  /// Nothing for this machine's real GPUs. The command's own variables win over the machine's.
  std::optional<Machine> virtual_machine;
  std::optional<std::chrono::seconds> time_limit;
  /// Leaves our standard output free for a document.
  bool output_to_standard_error = false;
};

struct Ending {
  enum class Stop { None, Interrupted, TimedOut };

  /// An errno value if the command could not be started.
  int start_error = 0;
  int exit_status = 0;
  /// 0 if it exited.
  int signal = 0;
  /// Why we ended it, if we did.
  Stop stop = Stop::None;
  /// How many of its processes outlived it, and were ended.
  int leftovers = 0;
  bool under_memory_limit = false;

  bool succeeded() const { return start_error == 0 && exit_status == 0 && signal == 0; }
  /// The signal by which it crashed, also where a shell has passed that on as an exit status; else 0.
  int crash_signal() const;
};

struct WatchedCommand {
  Ending ending;
  Record record;
};

/// The record's saved images are in `scratch`. Until it returns, SIGINT, SIGTERM and SIGHUP end the command rather than
/// this process. Throws ProbeError.
WatchedCommand watch_command(const WatchSetup& setup, const ScratchFolder& scratch);

}  // namespace gfxcheck
