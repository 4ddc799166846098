#include "rules/code/families.h"

#include <algorithm>
#include <map>
#include <set>

#include "rocm/names/name_tag.h"
#include "rules/code/kernel_library_rules.h"
#include "rules/code/optional_components.h"
#include "rules/code/unit_rules.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr Reason kNamesMissing{Code::TargetMissing, "has kernel files for other GPUs that it lacks for {gpu}: {0}"};

bool has_code_for(const InventoryFile& file, const Situation& situation) {
  return std::ranges::any_of(file.contents->units, [&](const LoadUnit& unit) { return has_code_for(unit, situation); });
}

std::string_view ending_of(const ShownPath& path) {
  const std::string_view name = path.name();
  return name.substr(std::min(name.rfind('.'), name.size()));
}

enum class Claim { None, Generic, Own };

Claim claim_of(const InventoryFile& file, size_t level, const Situation& situation) {
  const std::vector<TargetId>& targets = file.tags[level].targets;
  Claim claim = Claim::None;
  bool loosely = targets.empty();
  for (const TargetId& named : targets) {
    if (!name_covers(named, situation.gpu)) continue;
    loosely = loosely || is_pattern(named);
    if (!is_pattern(named))
      claim = std::max(claim, named.processor == situation.gpu.processor ? Claim::Own : Claim::Generic);
  }
  if (claim != Claim::None || !loosely) return claim;

  // "gfx11xx" holds files for several processors, of which the program takes those that fit. It has no such choice
  // with a fat binary, nor need it choose here if a name further in does.
  const FileContents& contents = *file.contents;
  const bool must_load = level + 1 < file.tags.size() || contents.host || contents.units.empty();
  return must_load || has_code_for(file, situation) ? Claim::Own : Claim::None;
}

class FamilyJudge {
 public:
  FamilyJudge(const Inventory& inventory, const Situation& situation, std::vector<bool>& selected,
              std::vector<Fault>& faults)
      : inventory_(inventory), situation_(situation), selected_(selected), faults_(faults) {}

  void judge() {
    // Outermost first: a family inside a folder for another GPU is nothing to this one.
    for (size_t level = 0;; ++level) {
      std::map<std::string_view, std::vector<FileId>> families;
      for (FileId id = 0; id < selected_.size(); ++id) {
        const auto& tags = inventory_.files[id].tags;
        if (selected_[id] && level < tags.size() && !inventory_.files[id].cache)
          families[tags[level].family].push_back(id);
      }
      if (families.empty()) return;
      for (auto& [name, members] : families) {
        // The inventory's order is that of reading, which depends on the GPUs asked about.
        std::ranges::sort(members, {}, [&](FileId id) -> const ShownPath& { return inventory_.files[id].path; });
        judge_family(members, level);
      }
    }
  }

 private:
  void judge_family(const std::vector<FileId>& members, size_t level) {
    const auto has_code = [&](FileId id) { return inventory_.files[id].contents->has_loadable_code(); };
    const FileId* first_with_code = find_where(members, has_code);
    if (first_with_code == nullptr) return;

    Claim best = Claim::None;
    std::vector<Claim> claims;
    for (const FileId id : members) {
      claims.push_back(claim_of(inventory_.files[id], level, situation_));
      if (has_code(id) || !inventory_.files[id].contents->problems.empty()) best = std::max(best, claims.back());
    }
    const Claim least = situation_.release.generic_targets || best == Claim::Generic ? Claim::Generic : Claim::Own;
    for (size_t index = 0; index < members.size(); ++index) selected_[members[index]] = claims[index] >= least;
    if (best != Claim::None && level == 0) compare_names(members);
    if (best != Claim::None || is_judged_by_library(inventory_.files[*first_with_code]) ||
        select_by_content(members, level))
      return;
    // An optional part's files must not excuse those that merely share its folder.
    const FileId* essential = find_where(members, [&](FileId id) {
      return has_code(id) && optional_part_of(inventory_, inventory_.files[id]) == nullptr;
    });
    add_gap(members, *(essential != nullptr ? essential : first_with_code), level);
  }

  bool is_judged_by_library(const InventoryFile& file) const {
    return file.library && inventory_.libraries[*file.library].kind != KernelLibrary::Kind::Aotriton;
  }

  /// A name may undersell its file. If one has code for the GPU, all that are named alike must load.
  bool select_by_content(const std::vector<FileId>& members, size_t level) {
    const auto fits = [&](FileId id) { return has_code_for(inventory_.files[id], situation_); };
    const FileId* fitting = find_where(members, fits);
    if (fitting == nullptr) return false;
    for (const FileId id : members) {
      selected_[id] = inventory_.files[id].tags[level].targets == inventory_.files[*fitting].tags[level].targets;
    }
    return true;
  }

  void add_gap(const std::vector<FileId>& members, FileId example, size_t level) {
    const InventoryFile& file = inventory_.files[example];
    if (inventory_.inputs[file.input].incomplete) return;
    std::set<TargetId> targets;
    for (const FileId id : members) {
      for (const LoadUnit& unit : inventory_.files[id].contents->units) {
        for (const CodeObject& object : unit.objects) targets.insert(object.target);
      }
    }
    Fault fault = gap_fault({inventory_, situation_, example}, nullptr, {targets.begin(), targets.end()});
    fault.library = file.library;
    if (file.library || file.path.name().ends_with(".aks2")) {
      const std::string& processor = situation_.gpu.processor;
      fault.finding =
          finding_for(kNoAotritonKernels, situation_.judged_for(), {},
                      {{Action::Install, "install the AOTriton images for " + processor + ", if there are any"}});
    }
    fault.finding.paths = {file.tags[level].folder};
    faults_.push_back(std::move(fault));
  }

  /// A build that stopped half way, or a script that forgot a GPU, leaves that GPU with some of the kernels.
  void compare_names(const std::vector<FileId>& members) {
    const FamilyTag& tag = inventory_.files[members.front()].tags.front();
    const auto listed = inventory_.named_kernels.find(tag.family);
    if (listed == inventory_.named_kernels.end()) return;
    // Other GPUs' files weren't read, so those count as kernels that have the ending of this GPU's.
    std::set<std::string_view> endings;
    for (const FileId id : members) {
      if (selected_[id] && inventory_.files[id].contents->has_gpu_code())
        endings.insert(ending_of(inventory_.files[id].path));
    }
    std::set<std::string_view> seen;
    for (const NamedKernel& kernel : listed->second) {
      const auto covers = [&](const TargetId& named) { return name_covers(named, situation_.gpu); };
      if (std::ranges::any_of(kernel.targets, covers)) seen.insert(kernel.key);
    }
    std::vector<std::string> examples;
    for (const NamedKernel& kernel : listed->second) {
      if (kernel.skipped || !endings.contains(ending_of(kernel.path)) || !seen.insert(kernel.key).second) continue;
      examples.emplace_back(kernel.path.name());
    }
    if (examples.empty()) return;
    Finding warning = finding_for(
        kNamesMissing, situation_.judged_for(), {join_some(examples, 4)},
        {{Action::Rebuild, "build these for " + situation_.gpu.processor + " too, unless it has no use for them"}});
    warning.severity = Severity::Warning;
    warning.paths = {tag.folder};
    warning.lost_part = fmt::format("some kernels in {}", tag.folder.name());
    faults_.push_back({std::move(warning)});
  }

  const Inventory& inventory_;
  const Situation& situation_;
  std::vector<bool>& selected_;
  std::vector<Fault>& faults_;
};

}  // namespace

void select_files(const Inventory& inventory, const Situation& situation, std::vector<bool>& selected,
                  std::vector<Fault>& faults) {
  FamilyJudge(inventory, situation, selected, faults).judge();
}

}  // namespace gfxcheck
