// `gfxcheck run`: watches a command, and gives the verdict on what it really loaded.
//
// The watcher's record tells what failed (failures.h), and the rules tell why: the files that were loaded are read
// (loaded_files.h) and judged as `check` would, and each fault is then held against what happened (witness.h).
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "probe/watched_command.h"
#include "support/progress.h"
#include "verdict/result.h"

namespace gfxcheck {

struct RunRequest {
  std::vector<std::string> command;
  bool is_virtual = false;
  /// Lists as `--gpu` and `--machine` take them.
  std::vector<std::string> gpus;
  std::vector<std::string> machine_paths;
  /// Empty to keep nothing.
  std::string keep_folder;
  /// 0 for no limit.
  uint64_t timeout_seconds = 0;
  bool output_to_standard_error = false;
  Environment environment;
  Progress progress;
};

/// A module load, or the first use of a library's registered code, or a failure of either.
struct SeenLoad {
  std::string path;
  std::string call;
  std::string kernel;
  /// HIP's or HSA's; nothing if the call never returned.
  std::optional<int> result;
  bool is_hsa = false;
};

struct SeenLibrary {
  std::string path;
  /// It was opened after the GPU runtime had started.
  bool late = false;

  friend bool operator==(const SeenLibrary&, const SeenLibrary&) = default;
};

/// One time that the command was run.
struct CommandRun {
  /// The virtual machine: "gfx1030", "node1.json". Empty for the real one.
  std::string machine;
  Ending ending;
  Verdict verdict = Verdict::Unknown;
  std::vector<std::string> runtimes;
  std::vector<std::string> devices;
  std::vector<SeenLibrary> libraries;
  std::vector<std::string> missing_libraries;
  std::vector<SeenLoad> loads;
};

struct RunReport {
  /// Without its folder and its arguments, which may be private.
  std::string program;
  bool is_virtual = false;
  std::vector<CommandRun> runs;
  /// Of all runs together.
  CheckReport check;
};

/// Throws UsageError if the request makes no sense. Trouble with the command is in the report.
RunReport run_and_watch(const RunRequest& request);

}  // namespace gfxcheck
