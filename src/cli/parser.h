#pragma once

#include <optional>
#include <string>

#include "cli/commands.h"

namespace gfxcheck {

/// What a command line says beside the command's own options.
struct Parsed {
  std::string format = "text";
  std::string colour = "auto";
  bool verbose = false;
  /// The help or the version, if that is all that was asked for.
  std::optional<std::string> reply;
  /// The first value that can't be used. The other options were still read, so the command can tell its reports.
  std::optional<std::string> wrong_value;
};

/// Fills in the command's variables. Throws UsageError if the words can't be told apart.
Parsed parse_call(const Commands& commands, const Call& call);

}  // namespace gfxcheck
