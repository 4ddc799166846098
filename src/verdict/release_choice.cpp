#include "verdict/release_choice.h"

#include <fmt/core.h>

#include <algorithm>

#include "rocm/names/name_tag.h"
#include "rocm/rocm_library.h"
#include "rocm/runtime_release.h"
#include "rules/code/need_rules.h"
#include "rules/machine/release_support.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

std::optional<ReleaseChoice> installed_release(const std::vector<RuntimeCopy>& copies, std::optional<int> soname) {
  const RuntimeCopy* copy =
      find_where(copies, [&](const RuntimeCopy& each) { return hip_soname_major(each.soname) == soname; });
  if (copy == nullptr && !copies.empty()) copy = &copies.front();
  return copy != nullptr ? release_of(*copy, "") : std::nullopt;
}

/// Only where all the programs and libraries are for Windows, to which a Linux runtime means nothing.
std::optional<ReleaseChoice> imported_release(const Inventory& inventory) {
  std::vector<std::string> imports;
  for (const InventoryFile& file : inventory.files) {
    if (!file.contents->host) continue;
    if (!file.contents->is_windows()) return std::nullopt;
    append(imports, file.contents->host->needed);
  }
  const Release* release = release_of_imports(imports);
  if (release == nullptr) return std::nullopt;
  ReleaseChoice choice{*release, release->name,
                       fmt::format("the newest with HIP {}, which it imports", release->hip_soname())};
  // Nothing was measured on Windows.
  choice.release.basis = Basis::Assumed;
  return choice;
}

/// AMD's own .deb files, and those built against them, lie under /opt or look for their runtime there.
bool is_packaged_for_debians_runtime(const InventoryFile& file) {
  if (!file.package || file.package->kind != PackageId::Kind::Deb || !file.path.is_member()) return false;
  const std::string installed = file.path.as_folders().substr(file.path.archive().text().size());
  const auto& host = file.contents->host;
  return installed.starts_with("/usr/") && !(host && contains(host->rpath + host->runpath, "/opt/rocm"));
}

std::optional<ReleaseChoice> debians_release(const Inventory& inventory, std::optional<int> soname) {
  bool any = false;
  for (const InventoryFile& file : inventory.files) {
    if (!file.contents->has_gpu_code()) continue;
    if (!is_packaged_for_debians_runtime(file)) return std::nullopt;
    any = true;
  }
  const Release* newest = nullptr;
  for (const Release& release : all_releases()) {
    if (release.debian && (!soname || *soname == release.hip_soname())) newest = &release;
  }
  if (!any || newest == nullptr) return std::nullopt;
  const std::string which = soname ? fmt::format(" with libamdhip64.so.{}", *soname) : "";
  return ReleaseChoice{*newest, newest->name, fmt::format("Debian's newest{}, as it is a Debian package", which)};
}

/// Such a file is read only if other GPUs are asked about too, and so must have no say for this machine.
bool is_named_for_other_gpus(const InventoryFile& file, const Machine& machine) {
  const auto covers_a_gpu = [&](const TargetId& named) {
    return std::ranges::any_of(machine.gpus, [&](const Gpu& gpu) { return name_covers(named, gpu.target); });
  };
  return std::ranges::any_of(file.tags, [&](const FamilyTag& tag) {
    return !tag.targets.empty() && std::ranges::none_of(tag.targets, covers_a_gpu);
  });
}

std::optional<ReleaseChoice> building_release(const Inventory& inventory, const Machine& machine,
                                              std::optional<int> soname) {
  std::optional<RocmVersion> newest;
  for (const InventoryFile& file : inventory.files) {
    if (file.contents->is_runtime() || !file.contents->built_with || is_named_for_other_gpus(file, machine)) continue;
    newest = std::max(newest, file.contents->built_with);
  }
  const auto release = newest ? release_for(*newest) : std::nullopt;
  if (!release || gpus_known(*release, machine) < machine.gpus.size() || (soname && *soname != release->hip_soname()))
    return std::nullopt;
  return ReleaseChoice{*release, release->name, "the release that built it"};
}

ReleaseChoice newest_release(const Machine& machine, std::optional<int> soname) {
  if (soname > all_releases().back().hip_soname()) {
    const Release newer = release_of_runtime({.version = RocmVersion{*soname, 0}})->release;
    return {newer, newer.name, fmt::format("as it needs libamdhip64.so.{}, which is newer than gfxcheck", *soname)};
  }
  const Release& best = newest_suitable_release(machine, soname);
  std::vector<std::string> conditions;
  if (gpus_known(best, machine) == machine.gpus.size()) conditions.emplace_back("knows the GPU");
  if (soname == best.hip_soname()) conditions.push_back(fmt::format("has libamdhip64.so.{}", *soname));
  return {best, best.name, "the newest" + (conditions.empty() ? "" : " that " + join(conditions, " and "))};
}

}  // namespace

std::optional<ReleaseChoice> release_of(const RuntimeCopy& runtime, const std::string& role) {
  const auto found = release_of_runtime(runtime);
  if (!found) return std::nullopt;
  const std::string doubt = doubt_about(*found);
  return ReleaseChoice{found->release, version_label(runtime),
                       role + runtime.path + (doubt.empty() ? "" : "; " + doubt)};
}

ReleaseChoice choose_release(const Inventory& inventory, const Machine& machine) {
  const std::optional<int> soname = needed_hip_soname(inventory);
  std::optional<ReleaseChoice> choice = imported_release(inventory);
  if (!choice && inventory.runtime) {
    const InventoryFile& file = inventory.files[*inventory.runtime];
    choice = release_of(runtime_copy(file), file.from_system ? "" : "bundled: ");
  }
  if (!choice) choice = installed_release(inventory.root_runtimes, soname);
  if (!choice) choice = installed_release(machine.runtimes, soname);
  if (!choice) choice = debians_release(inventory, soname);
  if (!choice) choice = building_release(inventory, machine, soname);
  return choice ? *choice : newest_release(machine, soname);
}

}  // namespace gfxcheck
