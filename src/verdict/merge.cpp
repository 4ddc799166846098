#include "verdict/merge.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "findings/catalogue.h"
#include "findings/fixes.h"
#include "findings/headline.h"
#include "rocm/rocm_library.h"
#include "support/ranges.h"
#include "support/text.h"
#include "verdict/extent.h"

namespace gfxcheck {
namespace {

using Group = std::vector<const Fault*>;

/// Faults are one finding if all of this is the same.
auto identity_of(const Fault& fault) {
  const Finding& finding = fault.finding;
  const bool has_reason = finding.cause.reason != nullptr;
  // The same sentence twice is a plain repeat, as when two machines of a fleet lack the same thing.
  const std::string_view sentence = has_reason ? std::string_view() : finding.message;
  return std::tuple(finding.code, finding.severity, finding.cause, finding.judged_for.gpu, finding.judged_for.rocm,
                    sentence, finding.exemption, finding.symptom && finding.symptom->seen);
}

/// Whether the reader is more likely to have installed the file than to have built it.
bool came_ready_made(const InventoryFile& file, const Inventory& inventory) {
  const std::string path = "/" + file.path.as_folders();
  const auto lies_in = [&](std::string_view folder) { return contains(path, folder); };
  const bool is_installed =
      std::ranges::any_of(std::array{"/usr/lib/", "/usr/lib64/", "/site-packages/", "/dist-packages/"}, lies_in) &&
      !inventory.inputs[file.input].package;
  return file.from_system || is_installed || is_rocm_library(file.path.name());
}

/// Each once, with one way to rebuild for each tool that built some of the files.
std::vector<Fix> fixes_of(const Group& group, const Inventory& inventory) {
  std::vector<Fix> fixes;
  std::set<Producer> producers;
  bool ready_made = false;
  for (const Fault* fault : group) {
    const InventoryFile* file = fault->file ? &inventory.files[*fault->file] : nullptr;
    const bool is_new_tool = file == nullptr || producers.insert(file->contents->producer).second;
    ready_made = ready_made || (file != nullptr && came_ready_made(*file, inventory));
    for (const Fix& fix : fault->finding.fixes) {
      if (is_new_tool || fix.action != Action::Rebuild) add_unique(fixes, fix);
    }
  }
  if (!ready_made) return fixes;
  const Finding& first = group.front()->finding;
  if (first.code == Code::TargetMissing && group.front()->is_gap && !fixes.empty() &&
      std::ranges::count(fixes, Action::Install, &Fix::action) == 0)
    fixes.insert(fixes.begin(), other_build_fix(first.judged_for.gpu));
  std::ranges::stable_partition(fixes, [](const Fix& fix) { return fix.action != Action::Rebuild; });
  return fixes;
}

Finding merge_group(Group group, const Inventory& inventory, const Release* release) {
  std::ranges::stable_sort(group, {}, [](const Fault* fault) -> const auto& { return fault->finding.paths; });
  const Fault& first = *group.front();
  Finding finding = first.finding;
  if (first.whole_message) return finding;
  for (const Fault* fault : group) {
    if (fault->finding.paths.front() != finding.paths.back()) finding.paths.push_back(fault->finding.paths.front());
    for (const std::string& kernel : fault->finding.kernels) {
      if (finding.kernels.size() < kMostKernelsNamed) add_unique(finding.kernels, kernel);
    }
  }
  finding.message = headline_of(finding.paths, finding.message);
  finding.fixes = fixes_of(group, inventory);
  describe_extent(group, inventory, release, finding);
  return finding;
}

/// The steps of a program's life, in which the failures come.
enum class Moment { Linking, FindingGpus, StartingHip, OpeningSideFiles, Loading, Launching, NotKnown };

Moment moment_of(const Finding& finding) {
  switch (finding.code) {
    case Code::HostLibraryMissing: return Moment::Linking;
    case Code::NoDeviceAccess:
    case Code::BadOverride:
    case Code::RuntimeTooOld:
    case Code::RuntimeTooNew: return Moment::FindingGpus;
    default: break;
  }
  if (!finding.symptom) return Moment::NotKnown;
  if (finding.symptom->stage == Stage::Init) return Moment::StartingHip;
  if (finding.symptom->stage == Stage::Launch) return Moment::Launching;
  return finding.code == Code::KernelLibraryMissing ? Moment::OpeningSideFiles : Moment::Loading;
}

auto order_of(const Finding& finding) {
  const bool was_seen = finding.symptom && finding.symptom->seen;
  return std::tuple(finding.exemption.has_value(), -static_cast<int>(finding.severity), !was_seen,
                    entry_for(finding.code).incomplete, moment_of(finding),
                    finding.paths.empty() ? std::string_view() : finding.paths.front().text());
}

}  // namespace

std::vector<Finding> merge_faults(const std::vector<Fault>& faults, const Inventory& inventory,
                                  const Release* release) {
  std::map<decltype(identity_of(faults.front())), size_t> index_of;
  std::vector<Group> groups;
  for (const Fault& fault : faults) {
    const auto [at, is_new] = index_of.try_emplace(identity_of(fault), groups.size());
    if (is_new) groups.emplace_back();
    groups[at->second].push_back(&fault);
  }

  std::vector<Finding> findings;
  findings.reserve(groups.size());
  for (Group& group : groups) findings.push_back(merge_group(std::move(group), inventory, release));
  std::ranges::stable_sort(findings, {}, order_of);
  return findings;
}

}  // namespace gfxcheck
