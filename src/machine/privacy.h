// Snapshots, reports and replies get pasted into public issues, so they must not say whose machine it is.
//
// The code is in a folder of its own because it uses RE2, which can't be linked into the shared library. Nothing that
// `check` calls may call this.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "machine/machine.h"
#include "machine/system.h"

namespace gfxcheck {

struct Identity {
  std::vector<std::string> homes;
  std::vector<std::string> users;
  std::vector<std::string> hosts;
};

/// From the variables, the password database and the kernel.
Identity local_identity(const Environment& environment, const System& system = System());

class Masker {
 public:
  /// Without an identity it masks only what it knows by its form, as it must in somebody else's text.
  explicit Masker(const Identity& identity = {});

  /// A home folder becomes `~`, and user and host names `<user>` and `<host>`.
  std::string path(std::string_view text) const;
  /// A line of a log, a command or a sentence: its paths, prompts, host names, addresses and tokens.
  std::string line(std::string_view text) const;

 private:
  struct Name {
    std::string text;
    std::string_view mask;
  };

  std::string without_names(std::string_view text) const;

  std::vector<std::string> homes_;
  std::vector<Name> names_;
};

/// Masks home folders and names in paths and variables, and drops unique ids and library folders that no rule needs.
/// The rules give the same verdict for the result.
Machine anonymous(Machine machine, const Identity& identity);

}  // namespace gfxcheck
