#include "verdict/extent.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "codeobject/demangle.h"
#include "rocm/product.h"
#include "support/paths.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

using Faults = std::span<const Fault* const>;

/// "gfx1100 (Radeon RX 7900 series)" for one target; a plain list for several.
std::string describe_targets(const std::set<TargetId>& targets) {
  constexpr size_t kMostTargets = 24;
  if (targets.empty()) return "no GPU";
  std::vector<TargetId> ordered(targets.begin(), targets.end());
  std::ranges::stable_sort(ordered, {}, table_position);
  std::vector<std::string> names;
  names.reserve(ordered.size());
  for (const TargetId& target : ordered) names.push_back(to_string(target));
  const std::string_view series = names.size() == 1 ? product_series(ordered[0].processor) : "";
  return join_some(names, kMostTargets) + (series.empty() ? "" : fmt::format(" ({})", series));
}

/// The units of one file that are at fault, among all of their kind there.
struct Share {
  Container container = Container::CodeObject;
  size_t faulty = 0;
  size_t total = 0;
  size_t kernels = 0;

  bool is_partial() const { return faulty < total; }
};

Share share_of_first_file(Faults faults, const Inventory& inventory) {
  const Fault& first = *faults.front();
  if (first.unit == nullptr) return {};
  Share share{first.unit->container};
  std::set<const LoadUnit*> units;
  for (const Fault* fault : faults) {
    if (fault->finding.paths != first.finding.paths) break;
    units.insert(fault->unit);
    if (fault->object != nullptr && fault->object->contents) share.kernels += fault->object->contents->kernel_count;
  }
  share.faulty = units.size();
  share.total = std::ranges::count_if(inventory.files[*first.file].contents->units, [&](const LoadUnit& unit) {
    return unit.container == share.container && unit.name == first.unit->name;
  });
  return share;
}

/// "a TVM module with 212 kernels"
std::string describe_whole(const Share& share) {
  const std::string units =
      share.total == 1 ? with_article(share.container) : counted(share.total, to_string(share.container));
  return share.kernels == 0 ? units : fmt::format("{} with {}", units, counted(share.kernels, "kernel"));
}

/// "3 kernels, in 1 of the file's 2 bundles"
std::string describe_part(const Share& share, const Finding& finding) {
  const std::string whose = finding.paths.size() == 1 ? "the file" : std::string(finding.paths.front().name());
  const std::string units =
      fmt::format("{} of the {} of {}", share.faulty, counted(share.total, to_string(share.container)), whose);
  return share.kernels == 0 ? units : fmt::format("{}, in {}", counted(share.kernels, "kernel"), units);
}

/// One line if all the files were built alike; else one for each set of targets, with the files that have it.
std::vector<Detail> built_for_lines(Faults faults, const Share& share, const Finding& finding) {
  constexpr size_t kLinesShown = 4;
  constexpr size_t kFilesNamed = 2;
  std::map<ShownPath, std::set<TargetId>> targets_of_file;
  for (const Fault* fault : faults) {
    targets_of_file[fault->finding.paths.front()].insert(fault->built_for.begin(), fault->built_for.end());
  }
  std::map<std::set<TargetId>, std::vector<std::string>> files_with_targets;
  for (const auto& [path, targets] : targets_of_file) files_with_targets[targets].emplace_back(path.name());

  const char* label = faults.front()->library ? "covers" : "built for";
  const bool is_one_whole_file = finding.paths.size() == 1 && share.total > 0 && !share.is_partial();
  std::vector<Detail> lines;
  for (const auto& [targets, files] : files_with_targets) {
    std::string text = describe_targets(targets);
    if (is_one_whole_file) text += ": " + describe_whole(share);
    if (files_with_targets.size() > 1) text += ": " + join_some(files, kFilesNamed);
    lines.push_back({label, std::move(text), lines.size() >= kLinesShown});
  }
  return lines;
}

std::vector<Detail> needed_by_lines(const std::vector<std::string>& chain) {
  std::vector<std::string> names;
  names.reserve(chain.size());
  for (const std::string& path : chain) names.emplace_back(base_name(path));
  return {{"needed by", join(names, " -> ")}, {.label = "in full", .text = join(chain, " -> "), .verbose = true}};
}

void add_kernel_examples(Faults faults, Finding& finding) {
  constexpr size_t kFromOneObject = 4;
  for (const Fault* fault : faults) {
    if (fault->object == nullptr || !fault->object->contents) continue;
    const std::vector<Kernel>& kernels = fault->object->contents->kernels;
    for (const Kernel& kernel : std::span(kernels).first(std::min(kernels.size(), kFromOneObject))) {
      if (finding.kernels.size() >= kMostKernelsNamed) return;
      add_unique(finding.kernels, demangle(kernel.name));
    }
  }
}

}  // namespace

void describe_extent(Faults faults, const Inventory& inventory, const Release* release, Finding& finding) {
  const Fault& first = *faults.front();
  const Share share = share_of_first_file(faults, inventory);
  std::vector<Detail> details = first.is_gap ? built_for_lines(faults, share, finding) : std::vector<Detail>();
  if (share.is_partial()) {
    std::string text = describe_part(share, finding);
    if (finding.severity == Severity::Error) {
      const bool spreads = first.unselected && first.unit->registered && release != nullptr && release->gaps_spread;
      text += spreads ? fmt::format("; on ROCm {} this can stop the other kernels too", release->name)
                      : "; the rest is not affected";
    }
    details.push_back({"affects", std::move(text)});
  }
  if (first.file && inventory.files[*first.file].needed_by) {
    append(details, needed_by_lines(need_chain(inventory, *first.file)));
  }
  append(details, std::move(finding.details));
  finding.details = std::move(details);
  // When the whole file is lost, its kernels' names add nothing. A rule about symbols names the kernels itself.
  if (finding.kernels.empty() && share.is_partial() && finding.code != Code::UndefinedSymbol) {
    add_kernel_examples(faults, finding);
  }
}

}  // namespace gfxcheck
