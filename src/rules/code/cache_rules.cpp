#include "rules/code/cache_rules.h"

#include <algorithm>
#include <map>

#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr Reason kNothingCached{Code::TargetMissing,
                                "has nothing for {gpu} in its {0} cache, so kernels are compiled on first use"};
constexpr Reason kDatabaseUnread{Code::NotChecked, "is {0}'s cache for {gpu}, whose kernels gfxcheck doesn't read"};
constexpr Reason kLaunchNeedsMoreLds{Code::InvalidCodeObject,
                                     "is launched with {0} of LDS (shared memory), more than {gpu} has"};

bool is_entry_for(const InventoryFile& file, const Situation& situation) {
  if (!file.cache->processor.empty()) return file.cache->processor == situation.gpu.processor;
  // A damaged entry may be any GPU's.
  if (file.contents->units.empty()) return true;
  return std::ranges::any_of(file.contents->units, [&](const LoadUnit& unit) {
    return std::ranges::any_of(unit.objects, [&](const CodeObject& object) {
      return object.target.processor == situation.gpu.processor && features_fit(object.target, situation.gpu);
    });
  });
}

std::optional<Finding> check_launch_lds(const InventoryFile& file, const Situation& situation) {
  const Processor* processor = situation.gpu.info();
  if (processor == nullptr || file.cache->launch_lds_bytes <= processor->lds_bytes) return std::nullopt;
  Finding finding = finding_for(
      kLaunchNeedsMoreLds, situation.judged_for(), {human_size(file.cache->launch_lds_bytes)},
      {{Action::Rebuild, "give the kernel smaller blocks or fewer stages (num_stages)"},
       {Action::Workaround, "if Triton's autotuner only tried this setting and took another, delete the entry"}});
  finding.details = {{"the limit", human_size(processor->lds_bytes)}};
  finding.symptom = Symptom{.stage = Stage::Launch, .text = "Triton's \"out of resource: shared memory\""};
  return finding;
}

}  // namespace

void check_caches(const Inventory& inventory, const Situation& situation, std::vector<bool>& selected,
                  std::vector<Fault>& faults) {
  struct Cache {
    std::string_view owner;
    bool serves_gpu = false;
    bool is_whole_input = true;
  };
  std::map<size_t, Cache> caches;
  for (const InventoryFile& file : inventory.files) {
    if (file.cache) caches[file.input].owner = std::max(caches[file.input].owner, file.cache->owner);
  }
  for (const InventoryFile& file : inventory.files) {
    if (!file.cache && file.contents->has_gpu_code() && caches.contains(file.input)) {
      caches[file.input].is_whole_input = false;
    }
  }
  const auto add = [&](Finding finding, FileId id) {
    finding.paths = {inventory.files[id].path};
    faults.push_back({std::move(finding), id});
  };
  for (FileId id = 0; id < inventory.files.size(); ++id) {
    const InventoryFile& file = inventory.files[id];
    if (!file.cache) continue;
    selected[id] = is_entry_for(file, situation);
    if (!selected[id]) continue;
    Cache& cache = caches[file.input];
    cache.serves_gpu = true;
    if (auto finding = check_launch_lds(file, situation)) add(std::move(*finding), id);
    if (file.contents->other == OtherKind::Database && cache.is_whole_input) {
      add(finding_for(kDatabaseUnread, situation.judged_for(), {std::string(file.cache->owner)}), id);
    }
  }
  for (const auto& [input, cache] : caches) {
    if (cache.serves_gpu || !cache.is_whole_input || inventory.inputs[input].paths.empty()) continue;
    Finding note = finding_for(kNothingCached, situation.judged_for(), {std::string(cache.owner)});
    note.severity = Severity::Note;
    note.paths = {std::ranges::min(inventory.inputs[input].paths)};
    faults.push_back({std::move(note)});
  }
}

}  // namespace gfxcheck
