// The kpack library, which finds a bundle's objects in an archive beside the library that they were taken from. The
// archive's table names plain targets, and there is no falling back on SPIR-V. Which archive is opened is a matter for
// the rules of side files.
#include "rules/code/selectors/selector.h"

namespace gfxcheck {
namespace {

std::optional<TargetId> target_for_kpack(const CodeObject& entry, const Release& /*release*/) { return entry.target; }

Selection select_as_kpack(const LoadUnit& unit, const TargetId& gpu, const Release& release) {
  Selection selection{.entry = exact_or_first(fitting_entries(kKpackSelector, unit, gpu, release)),
                      .failure = failures_of(unit, release).no_entry};
  if (selection.entry == nullptr) return selection;
  selection.outcome = selection.entry->size == 0 ? Selection::Outcome::Empty : Selection::Outcome::Taken;
  return selection;
}

}  // namespace

const Selector kKpackSelector{target_for_kpack, select_as_kpack};

}  // namespace gfxcheck
