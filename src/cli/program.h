#pragma once

#include <string>
#include <vector>

#include "output/sink.h"
#include "support/environment.h"
#include "support/progress.h"

namespace gfxcheck {

/// Standard output or standard error.
struct Channel {
  Sink write;
  bool is_terminal = false;
  /// 0 if unknown.
  size_t columns = 0;
};

struct Console {
  Channel out;
  Channel err;
  Progress progress;
};

/// The whole program. Returns its exit code.
int run_program(const std::vector<std::string>& words, const Environment& environment, const Console& console);

struct ProgramResult {
  int exit_code = 0;
  std::string out;
  std::string err;
};

/// The same with its output collected, so that tests can run it in their own process.
ProgramResult run_program(const std::vector<std::string>& words, const Environment& environment,
                          bool on_terminal = false);

}  // namespace gfxcheck
