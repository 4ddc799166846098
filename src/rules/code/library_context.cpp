#include "rules/code/library_context.h"

#include <fmt/core.h>

#include "rocm/known_libraries.h"
#include "support/paths.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

constexpr Reason kSideFilesUnread{Code::NotChecked, "has kernel files for {gpu} that were not read"};

}  // namespace

std::string LibraryContext::name() const {
  return std::string(library().known != nullptr ? library().known->name : "Tensile");
}

Finding LibraryContext::finding(const Reason& reason, std::vector<std::string> facts, std::vector<Fix> fixes) const {
  Finding finding = finding_for(reason, situation.judged_for(), std::move(facts), std::move(fixes));
  finding.paths = {library().owner ? inventory.files[*library().owner].path : library().folder};
  return finding;
}

Finding LibraryContext::gap_finding(const Reason& reason, std::vector<std::string> facts) const {
  const std::string& processor = situation.gpu.processor;
  std::string place = library().folder.text() + (library().folder_found ? "" : " (not there)");
  std::vector<Fix> fixes = device_package_fixes();
  // Libraries that lack different packages have different causes, and each package must be installed.
  if (!fixes.empty()) facts.push_back(fixes.front().text);
  if (fixes.empty()) fixes = {{Action::Install, fmt::format("install the package that has its {} files", processor)}};
  fixes.push_back({Action::Rebuild, fmt::format("rebuild it for your GPU: CMake -DGPU_TARGETS={}", processor)});
  if (!library().variable.empty()) {
    place += ", because of " + library().variable;
    fixes.insert(fixes.begin(), {Action::Environment, "unset or correct " + library().variable});
  }
  Finding gap = finding(reason, std::move(facts), std::move(fixes));
  gap.details = {{"looked in", place}};
  return gap;
}

std::vector<Fix> LibraryContext::device_package_fixes() const {
  if (!library().owner) return {};
  const InventoryFile& owner = inventory.files[*library().owner];
  // Wheels that have all their kernels with them go by the same names, but aren't split with kpack.
  if (!owner.contents->kpack_reference) return {};
  const std::string path = owner.path.as_folders();
  std::string_view package = parent_path(path);
  if (base_name(package) == "lib" || base_name(package) == "bin") package = parent_path(package);
  const std::string_view requirement = device_requirement(base_name(package));
  if (requirement.empty()) return {};
  return {{Action::Install, fmt::format("pip install {}, from the index that the wheel came from",
                                        fmt::format(fmt::runtime(requirement), situation.gpu.processor))}};
}

void LibraryContext::add(Finding finding) const {
  verdict.faults.push_back({.finding = std::move(finding), .file = library().owner, .library = index});
}

void LibraryContext::add_absence(Finding finding) const {
  if (!inventory.inputs[library().input].incomplete) add(std::move(finding));
}

void LibraryContext::add_gap(Finding finding, std::vector<TargetId> covers) const {
  if (inventory.inputs[library().input].incomplete) return;
  add(std::move(finding));
  for (const std::string& processor : library().covered) add_unique(covers, TargetId{processor});
  verdict.faults.back().is_gap = true;
  verdict.faults.back().built_for = std::move(covers);
}

void LibraryContext::add_unread() const { add(finding(kSideFilesUnread)); }

}  // namespace gfxcheck
