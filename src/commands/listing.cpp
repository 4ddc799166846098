#include "commands/listing.h"

#include <algorithm>
#include <array>
#include <map>

#include "commands/check/check.h"
#include "findings/fault.h"
#include "rocm/compatibility.h"
#include "rules/code/input_rules.h"

namespace gfxcheck {

ShownPath ListedObject::path() const { return unit_path(*file, *unit); }

CodeSize& CodeSize::operator+=(const CodeSize& more) {
  objects += more.objects;
  size += more.size;
  stored_size += more.stored_size;
  download_size += more.download_size;
  return *this;
}

std::string_view to_string(CodeObject::Format format) {
  constexpr std::array kNames{"elf", "bitcode", "spirv", "other", "other"};
  return kNames.at(static_cast<size_t>(format));
}

std::vector<TargetId> named_targets(const std::vector<std::string>& lists) {
  std::vector<TargetId> targets;
  for (const Machine& machine : named_machines(lists)) targets.push_back(machine.gpus[0].target);
  return targets;
}

Listing make_listing(Inventory inventory) {
  Listing listing{std::make_shared<const Inventory>(std::move(inventory))};
  std::vector<const InventoryFile*> files;
  for (const InventoryFile& file : listing.inventory->files) files.push_back(&file);
  std::ranges::stable_sort(files, {}, &InventoryFile::path);
  for (const InventoryFile* file : files) {
    const std::vector<LoadUnit>& units = file->contents->units;
    for (size_t index = 0; index < units.size(); ++index) {
      for (const CodeObject& object : units[index].objects)
        listing.objects.push_back({file, &units[index], &object, index});
    }
    if (!file->contents->kpack_reference) continue;
    listing.findings.push_back(
        {.code = Code::NotChecked,
         .severity = Severity::Note,
         .paths = {file->path},
         .message =
             file->path.text() + " keeps its code in .kpack archives, which are listed only if among the inputs"});
  }
  std::vector<Finding> problems = all_problems(*listing.inventory);
  listing.findings.insert(listing.findings.begin(), problems.begin(), problems.end());
  return listing;
}

bool runs_on_any(const TargetId& code, const std::vector<TargetId>& gpus) {
  return code.processor == kSpirvTarget ||
         std::ranges::any_of(gpus, [&](const TargetId& gpu) { return runs_on(code, gpu, all_releases().back()); });
}

std::vector<TargetTotal> totals_by_target(std::span<const ListedObject> objects, const std::vector<TargetId>& gpus) {
  std::map<TargetId, TargetTotal> by_target;
  for (const ListedObject& listed : objects) {
    const CodeObject& object = *listed.object;
    const Packing packing = object.packing.value_or(Packing{.size = 1, .inflated_size = 1});
    const double ratio =
        static_cast<double>(packing.size) / static_cast<double>(std::max<uint64_t>(packing.inflated_size, 1));
    const double stored = static_cast<double>(object.size) * std::min(ratio, 1.0);
    const double download = stored * std::min(listed.file->packed_share, 1.0);
    by_target[object.target].code += {1, object.size, static_cast<uint64_t>(stored), static_cast<uint64_t>(download)};
  }
  std::vector<TargetTotal> totals;
  for (auto& [target, total] : by_target) {
    total.target = target;
    if (!gpus.empty()) total.needed = runs_on_any(target, gpus);
    totals.push_back(std::move(total));
  }
  std::ranges::stable_sort(totals, {}, [](const TargetTotal& total) { return table_position(total.target); });
  return totals;
}

}  // namespace gfxcheck
