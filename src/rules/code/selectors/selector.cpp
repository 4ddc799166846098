#include "rules/code/selectors/selector.h"

#include "support/ranges.h"

namespace gfxcheck {

std::vector<FittingEntry> fitting_entries(const Selector& selector, const LoadUnit& bundle, const TargetId& gpu,
                                          const Release& release) {
  std::vector<FittingEntry> entries;
  for (const CodeObject& entry : bundle.objects) {
    auto target = selector.target_of(entry, release);
    if (!target || !runs_on(*target, gpu, release)) continue;
    const Relation relation = relation_of(*target, gpu);
    entries.push_back({&entry, std::move(*target), relation});
  }
  return entries;
}

const CodeObject* exact_or_first(const std::vector<FittingEntry>& entries) {
  const auto* exact = find_where(entries, [](const FittingEntry& each) { return each.relation == Relation::Same; });
  if (exact != nullptr) return exact->entry;
  return entries.empty() ? nullptr : entries.front().entry;
}

bool seeks_generic_code(const TargetId& gpu, const Release& release) {
  const Processor* processor = gpu.info();
  if (processor == nullptr || processor->generic.empty() || !release.maps_to_generic(*processor)) return false;
  const Processor& generic = *find_processor(processor->generic);
  // What a runtime makes of a target is unknown while it is not even confirmed that it has it.
  if (!release.seeks_generic_with_features || generic.has(kSinceUnconfirmed)) return true;
  return generic.has(kSramecc) || !processor->has(kSramecc);
}

std::optional<std::string_view> after_triple(const EntryId& id) {
  constexpr std::string_view kTriple = "-amdgcn-amd-amdhsa-";
  const std::string_view rest = std::string_view(id.text).substr(id.kind.size());
  return rest.starts_with(kTriple) ? std::optional(rest.substr(kTriple.size())) : std::nullopt;
}

const CodeObject* spirv_entry(const LoadUnit& bundle) {
  return find_where(bundle.objects, [](const CodeObject& entry) { return entry.target.processor == kSpirvTarget; });
}

}  // namespace gfxcheck
