// Which ROCm release a copy of libamdhip64 belongs to. The file tells only HIP's own number, which from ROCm 7.9 is not
// the release's: HIP 7.15 is ROCm 10.0, and HIP 7.2 is ROCm 7.2, 7.10 or 7.11.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rocm/release.h"
#include "rocm/runtime_copy.h"

namespace gfxcheck {

struct RuntimeRelease {
  Release release;
  /// The other releases that it may be.
  std::vector<std::string> alternatives;
  /// No row of the table has its HIP, so it gets the rules of the nearest older one.
  bool is_unlisted = false;
};

/// Nothing for a runtime older than the table, or one that shows neither version nor soname.
std::optional<RuntimeRelease> release_of_runtime(const RuntimeCopy& runtime);

/// Whether the release has libamdhip64.so.N. One that is newer than the table and known only by name may have a later
/// one than the newest row.
bool may_have_soname(const Release& release, int soname);

/// Those with libamdhip64.so.N, to follow "ROCm": "6.0 to 6.4". Empty if the table has none.
std::string releases_with_soname(int soname);

/// The newest release with the HIP that a Windows file imports: amdhip64.dll is 5, amdhip64_6.dll is 6. Null if it
/// imports none.
const Release* release_of_imports(const std::vector<std::string>& imports);

/// What is in doubt, as a clause. Empty if nothing is.
std::string doubt_about(const RuntimeRelease& found);

/// "6.0.32831", or "10.0 (HIP 7.15.26333)" where the two numbers differ.
std::string version_label(const RuntimeCopy& runtime);

}  // namespace gfxcheck
