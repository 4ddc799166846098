// Which code of a load unit a release takes for a GPU. This is the only copy of that rule: the checks, the plan of what
// to read and the probe all ask here.
//
// HIP chooses one entry of a bundle, and never tries another if that one is then refused. Four pieces of code do the
// choosing, by release and kind of bundle, and each reads ids in its own way. selectors/ has a file for each.
#pragma once

#include <vector>

#include "container/load_unit.h"
#include "rocm/release.h"

namespace gfxcheck {

struct Selection {
  enum class Outcome {
    Taken,
    /// The entry goes to the compiler.
    TakenAsSpirv,
    NothingFits,
    /// The entry that fits has no bytes.
    Empty,
    /// The entry that fits can't be found, since the bundle's table is longer than the part that comgr is shown.
    OutOfReach,
    /// HIP aborts on the id of `entry`, which may be for any GPU.
    FatalId,
    /// The whole bundle is refused for its `malformed_id`.
    MalformedId,
  };

  Outcome outcome = Outcome::NothingFits;
  const CodeObject* entry = nullptr;
  /// What the failing call gives, unless the entry is taken.
  int failure = kOutcomeUnknown;
  /// Whether a visible GPU for which nothing fits ends the search for the others too.
  bool stops_at_unmatched_gpu = false;

  bool is_taken() const { return outcome == Outcome::Taken || outcome == Outcome::TakenAsSpirv; }
};

/// For a bundle or a kpack entry. A compressed bundle is taken to be one that the release can unpack.
Selection select_from(const LoadUnit& bundle, const TargetId& gpu, const Release& release);

/// The entry that is taken, or null.
inline const CodeObject* select_entry(const LoadUnit& bundle, const TargetId& gpu, const Release& release) {
  const Selection selection = select_from(bundle, gpu, release);
  return selection.is_taken() ? selection.entry : nullptr;
}

/// The objects that would be loaded from a unit of any kind, whose contents the rules therefore need. Only a plain
/// bundle's headers must have been read; otherwise ids, targets and sizes are enough.
std::vector<const CodeObject*> selected_objects(const LoadUnit& unit, const TargetId& gpu, const Release& release);

/// Whether the code is for this GPU and its settings, whether or not the release has what it takes to load it.
bool is_meant_for(const TargetId& code, const TargetId& gpu, const Release& release);

/// Whether the selector can read the entry's id at all.
bool is_selectable(const CodeObject& entry, const LoadUnit& bundle, const Release& release);

/// Whether the release can unpack it, and what the failing call gives if not.
Support compression_support(const LoadUnit& bundle, const Release& release);
int compression_outcome(const LoadUnit& bundle, const Release& release);

/// Those of a launch if a host program registers the unit, else those of a module load.
inline const Failures& failures_of(const LoadUnit& unit, const Release& release) {
  return unit.registered ? release.launch : release.module;
}

}  // namespace gfxcheck
