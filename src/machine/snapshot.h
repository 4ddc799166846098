// The JSON of `gfxcheck doctor`, read back. It is a stored format: every later release must read every version that
// was ever written. Keys may be added without a new version, since readers ignore those they don't know.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "machine/machine.h"

namespace gfxcheck {

inline constexpr int kSnapshotVersion = 1;

/// The machines of every snapshot among `lines`; none if there is no snapshot. Throws UsageError for one that is
/// damaged or too new.
std::vector<Machine> read_snapshots(const std::vector<std::string>& lines);

/// As a snapshot spells them.
std::string_view to_string(Access access);
std::string_view to_string(Caveat caveat);

}  // namespace gfxcheck
