#include "rules/code/link_inputs.h"

#include <algorithm>
#include <set>

#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr Reason kLinkInput{Code::NotChecked, "is there to be linked, not loaded, so it was not checked"};

bool is_unlinked(const LoadUnit& unit) {
  return unit.kind == LoadUnit::Kind::Unlinked || std::ranges::all_of(unit.objects, [](const CodeObject& object) {
           return object.header && object.header->type == ObjectHeader::Type::Relocatable;
         });
}

/// An unlinked file that is called kernel.hsaco is meant to be loaded, and can't be.
bool is_link_input(const InventoryFile& file) {
  const std::vector<LoadUnit>& units = file.contents->units;
  return !units.empty() && std::ranges::all_of(units, is_unlinked) &&
         ends_with_any(file.path.name(), {".o", ".obj", ".a", ".lib", ".rlib", ".bc"});
}

}  // namespace

void leave_out_link_inputs(const Inventory& inventory, const Situation& situation, std::vector<bool>& selected,
                           std::vector<Fault>& faults) {
  std::set<size_t> inputs_with_linked_code;
  std::vector<FileId> link_inputs;
  for (FileId id = 0; id < inventory.files.size(); ++id) {
    const InventoryFile& file = inventory.files[id];
    if (is_link_input(file)) {
      link_inputs.push_back(id);
    } else if (file.contents->has_loadable_code()) {
      inputs_with_linked_code.insert(file.input);
    }
  }
  for (const FileId id : link_inputs) {
    const InventoryFile& file = inventory.files[id];
    // A distribution puts the development files in a package of their own.
    const bool beside_linked_code = inventory.inputs[file.input].package ? !inputs_with_linked_code.empty()
                                                                         : inputs_with_linked_code.contains(file.input);
    if (file.named || !beside_linked_code) continue;
    selected[id] = false;
    // Whether those in other GPUs' folders were read depends on the GPUs asked about.
    if (!file.tags.empty()) continue;
    Finding note = finding_for(kLinkInput, situation.judged_for());
    note.severity = Severity::Note;
    note.paths = {file.path};
    faults.push_back({std::move(note), id});
  }
}

}  // namespace gfxcheck
