#include "rules/code/selection.h"

#include <algorithm>

#include "rocm/compatibility.h"
#include "rules/code/selectors/selector.h"

namespace gfxcheck {
namespace {

/// By the ELF headers, whatever the ids say.
bool has_generic_code(const LoadUnit& bundle) {
  return std::ranges::any_of(bundle.objects,
                             [](const CodeObject& entry) { return entry.header && entry.header->generic_version > 0; });
}

const Selector& selector_for(const LoadUnit& bundle, const Release& release) {
  if (bundle.kind == LoadUnit::Kind::Kpack) return kKpackSelector;
  if (bundle.compression != 0) return kBundlerSelector;
  switch (release.plain_selector) {
    case PlainSelector::Hip: return kHipSelector;
    case PlainSelector::Comgr: return kComgrSelector;
    case PlainSelector::HipIfGenericCode: break;
  }
  return has_generic_code(bundle) ? kHipSelector : kComgrSelector;
}

/// The program chooses, we don't know how. It can fall back on generic code, so that counts only if none is better.
std::vector<const CodeObject*> best_alternatives(const LoadUnit& unit, const TargetId& gpu, const Release& release) {
  std::vector<const CodeObject*> best;
  Relation best_relation = Relation::None;
  for (const CodeObject& object : unit.objects) {
    if (!is_meant_for(object.target, gpu, release)) continue;
    const Relation relation = relation_of(object.target, gpu);
    if (relation > best_relation) best.clear();
    best_relation = std::max(best_relation, relation);
    if (relation == best_relation) best.push_back(&object);
  }
  return best;
}

}  // namespace

Selection select_from(const LoadUnit& bundle, const TargetId& gpu, const Release& release) {
  return selector_for(bundle, release).select(bundle, gpu, release);
}

std::vector<const CodeObject*> selected_objects(const LoadUnit& unit, const TargetId& gpu, const Release& release) {
  switch (unit.kind) {
    case LoadUnit::Kind::Unlinked: return {};
    case LoadUnit::Kind::Bare:
      if (!unit.objects.empty() && loader_accepts(unit.objects.front().target, gpu, release)) {
        return {unit.objects.data()};
      }
      [[fallthrough]];
    case LoadUnit::Kind::Alternatives: return best_alternatives(unit, gpu, release);
    case LoadUnit::Kind::Bundle:
    case LoadUnit::Kind::Kpack: break;
  }
  if (unit.compression != 0 && release.compressed_v2 == Support::No) return {};
  const CodeObject* entry = select_entry(unit, gpu, release);
  if (entry == nullptr) return {};
  return {entry};
}

bool is_meant_for(const TargetId& code, const TargetId& gpu, const Release& release) {
  if (!features_fit(code, gpu)) return false;
  const Relation relation = relation_of(code, gpu);
  return relation >= Relation::Generic || allows(release, relation);
}

bool is_selectable(const CodeObject& entry, const LoadUnit& bundle, const Release& release) {
  return selector_for(bundle, release).target_of(entry, release).has_value();
}

}  // namespace gfxcheck
