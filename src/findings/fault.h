// Rules speak of one unit or file at a time. Their faults are merged later, so that one cause is one finding.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "findings/finding.h"
#include "inventory/inventory.h"
#include "rocm/release.h"

namespace gfxcheck {

/// What the code is judged against.
struct Situation {
  /// As the runtime sees it, after any override.
  TargetId gpu;
  const Release& release;
  /// The other visible GPUs, before and after it in HIP's order.
  std::vector<TargetId> before;
  std::vector<TargetId> after;
  bool lacks_atomics = false;

  JudgedFor judged_for() const { return {gpu.processor, release.name}; }
};

struct Fault {
  /// With one path, its message is what follows that path: "has no code for gfx1030". Make it with `finding_for`.
  Finding finding;
  std::optional<FileId> file;
  const LoadUnit* unit = nullptr;
  /// The object at fault, or one that can name the kernels lost.
  const CodeObject* object = nullptr;
  std::optional<size_t> library;
  /// The GPU has no code here at all, as opposed to code that is refused.
  bool is_gap = false;
  /// HIP fails in choosing an entry for the unit, so the symptom depends on when the file is loaded.
  bool unselected = false;
  /// For a gap: the targets that are there.
  std::vector<TargetId> built_for;
  /// The message is whole, and is not to follow the path.
  bool whole_message = false;
};

inline Fault whole_fault(Finding finding, std::optional<FileId> file = std::nullopt) {
  return {.finding = std::move(finding), .file = file, .whole_message = true};
}

/// `corrupt-input`, `unreadable-input` or `limit-exceeded`.
Finding problem_finding(const ShownPath& path, const Problem& problem);

void add_problems(const Inventory& inventory, FileId file, std::vector<Fault>& faults);

/// "lib.a!kernels.o" for a unit in a static archive, else the file's path.
ShownPath unit_path(const InventoryFile& file, const LoadUnit& unit);

}  // namespace gfxcheck
