// The commands, and which of them a command line calls.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "commands/command.h"

namespace gfxcheck {

using Commands = std::vector<std::unique_ptr<Command>>;

/// In the order of the help. The first, `check`, is implied where none is named.
Commands all_commands();

struct Call {
  /// Null if the line asks for the overview or the version.
  Command* command = nullptr;
  /// All but the command's name.
  std::vector<std::string> words;
  /// If no command is named, the first word that is no option: a path, or a slip for something else.
  std::string first_argument;
};

/// The command is the first word that is neither an option nor an option's value. `help X` calls `X --help`.
Call find_call(const Commands& commands, std::vector<std::string> words);

/// Throws UsageError if the call's first argument is no file, but is nearly a command or is a program's name.
void reject_misplaced_word(const Commands& commands, const Call& call, const Environment& environment);

}  // namespace gfxcheck
