// What the selectors have in common. An entry's id is KIND-TRIPLE-TARGET: "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-".
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "rocm/compatibility.h"
#include "rules/code/selection.h"

namespace gfxcheck {

struct Selector {
  /// What it takes the entry to be for; nothing if it passes the entry over.
  std::optional<TargetId> (*target_of)(const CodeObject& entry, const Release& release);
  Selection (*select)(const LoadUnit& bundle, const TargetId& gpu, const Release& release);
};

extern const Selector kHipSelector;
extern const Selector kComgrSelector;
extern const Selector kBundlerSelector;
extern const Selector kKpackSelector;

struct FittingEntry {
  const CodeObject* entry = nullptr;
  /// As the selector reads it.
  TargetId target;
  Relation relation = Relation::None;
};

/// In the order of the file.
std::vector<FittingEntry> fitting_entries(const Selector& selector, const LoadUnit& bundle, const TargetId& gpu,
                                          const Release& release);

/// The first for the GPU's own processor, else the first. Null if there is none.
const CodeObject* exact_or_first(const std::vector<FittingEntry>& entries);

/// Whether HIP asks a bundle for the GPU's generic target, under a name that can match.
bool seeks_generic_code(const TargetId& gpu, const Release& release);

/// What follows "KIND-amdgcn-amd-amdhsa-" in the id; nothing for another triple.
std::optional<std::string_view> after_triple(const EntryId& id);

const CodeObject* spirv_entry(const LoadUnit& bundle);

}  // namespace gfxcheck
