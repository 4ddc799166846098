// Size and kernels, target by target.
#include <algorithm>
#include <map>
#include <set>

#include "commands/diff/comparison.h"
#include "rocm/compatibility.h"

namespace gfxcheck {
namespace {

using KernelsByTarget = std::map<TargetId, std::set<std::string_view>>;

/// Over the whole build, so that a kernel that moved to another file is not gone.
KernelsByTarget kernels_of(const Listing& listing) {
  KernelsByTarget kernels;
  for (const ListedObject& listed : listing.objects) {
    if (!listed.object->contents || listed.file->contents->is_runtime()) continue;
    std::set<std::string_view>& names = kernels[listed.object->target];
    for (const Kernel& kernel : listed.object->contents->kernels) names.insert(kernel.name);
  }
  return kernels;
}

/// Whether some GPU runs code of either target: gfx90a and gfx90a:xnack-, or gfx1100 and gfx11-generic.
bool overlap(const TargetId& one, const TargetId& other) {
  const auto agree = [](Feature a, Feature b) { return a == b || a == Feature::Any || b == Feature::Any; };
  return std::max(relation_of(one, other), relation_of(other, one)) >= Relation::Generic &&
         agree(one.xnack, other.xnack) && agree(one.sramecc, other.sramecc);
}

}  // namespace

std::vector<TargetChange> compare_targets(const Listing& before, const Listing& after,
                                          const std::vector<TargetId>& gpus) {
  std::map<TargetId, TargetChange> by_target;
  for (const ListedObject& listed : before.objects) by_target[listed.object->target].old_size += listed.object->size;
  for (const ListedObject& listed : after.objects) by_target[listed.object->target].new_size += listed.object->size;

  KernelsByTarget old_kernels = kernels_of(before);
  const KernelsByTarget new_kernels = kernels_of(after);
  std::vector<TargetChange> changes;
  for (auto& [target, change] : by_target) {
    if (!gpus.empty() && !runs_on_any(target, gpus)) continue;
    std::set<std::string_view>& gone = old_kernels[target];
    for (const auto& kept : new_kernels) {
      if (overlap(target, kept.first))
        std::erase_if(gone, [&](std::string_view name) { return kept.second.contains(name); });
    }
    change.target = target;
    change.kernels_gone.assign(gone.begin(), gone.end());
    changes.push_back(std::move(change));
  }
  std::ranges::stable_sort(changes, {}, [](const TargetChange& change) { return table_position(change.target); });
  return changes;
}

}  // namespace gfxcheck
