#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inventory/inventory.h"
#include "machine/machine.h"
#include "rocm/release.h"

namespace gfxcheck {

struct ReleaseChoice {
  Release release;
  /// As exact as is known: "6.0.32831", "6.2.4".
  std::string version;
  /// Why this one: "as named", or the path of the runtime.
  std::string reason;
  bool named = false;
};

/// Nothing for a runtime older than the table, or one that shows neither version nor soname.
std::optional<ReleaseChoice> release_of(const RuntimeCopy& runtime, const std::string& role);

/// The release to judge by when none is named. In order: for Windows files, the HIP that they import; the runtime that
/// the inputs would load; the root's or the machine's; for Debian's packages, Debian's; the one that built them, if it
/// knows the machine's GPUs; the newest that knows them and has the HIP soname that the inputs need.
ReleaseChoice choose_release(const Inventory& inventory, const Machine& machine);

}  // namespace gfxcheck
