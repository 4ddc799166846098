#include "rules/code/need_rules.h"

#include <fmt/core.h>

#include <set>

#include "rocm/rocm_library.h"
#include "rocm/runtime_release.h"
#include "rules/code/host_rules.h"
#include "rules/code/optional_components.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr Reason kLibraryNotFound{Code::HostLibraryMissing, "needs {0}, which is not found"};
constexpr Reason kLibraryNotBundled{Code::HostLibraryMissing,
                                    "needs {0}, which the package lacks though it is to be self-contained"};
constexpr Reason kOtherHipSoname{Code::HostLibraryMissing, "needs {0}, but ROCm {rocm} has libamdhip64.so.{1}"};
constexpr Reason kDanglingLink{Code::HostLibraryMissing, "is a link to {0}, which is not there"};
constexpr Reason kSeveralRuntimes{Code::MixedRuntime, "loads {0} {1} runtimes into one process"};

Fault missing_library(const Inventory& inventory, FileId needer, Finding finding) {
  const InventoryFile& file = inventory.files[needer];
  finding.paths = {file.path};
  if (!file.contents->is_windows()) {
    finding.symptom = Symptom{Stage::Init, 0, false,
                              "\"cannot open shared object file\" when the program starts or the library is opened"};
  }
  return {std::move(finding), needer};
}

std::vector<Fix> fixes_for_missing(const std::string& name) {
  if (const auto major = hip_soname_major(name)) {
    const std::string releases = releases_with_soname(*major);
    return {{Action::Install, releases.empty() ? "use a ROCm release that has " + name : "use ROCm " + releases},
            {Action::Rebuild, "rebuild it with the ROCm release that you use"}};
  }
  return {{Action::Install, fmt::format("install the package that has {}", name)},
          {Action::Environment, "add its folder to LD_LIBRARY_PATH, or to the file's RUNPATH"}};
}

Fault clash_fault(const Inventory& inventory, const RuntimeClash& clash) {
  const bool hip = inventory.files[clash.copies[0]].contents->hip_runtime.has_value();
  Finding finding = finding_for(kSeveralRuntimes, {}, {std::to_string(clash.copies.size()), hip ? "HIP" : "HSA"},
                                {{Action::Rebuild, "build all of these libraries against one ROCm release"},
                                 {Action::Environment, "keep only one ROCm on LD_LIBRARY_PATH"}});
  finding.paths = {inventory.files[clash.root].path};
  for (const FileId copy : clash.copies) {
    const std::string version = hip ? version_label(runtime_copy(inventory.files[copy])) : "";
    finding.details.push_back(
        {"through", join(need_chain(inventory, copy), " -> ") + (version.empty() ? "" : " (" + version + ")")});
  }
  return {std::move(finding), clash.root};
}

// On Windows the driver brings HIP.
bool must_be_bundled(std::string_view name) {
  return is_rocm_library(name) && !(library_stem(name) == "amdhip64" && lowercase(name).ends_with(".dll"));
}

Fault not_bundled(const Inventory& inventory, FileId needer, std::string_view name) {
  return missing_library(inventory, needer,
                         finding_for(kLibraryNotBundled, {}, {std::string(name)},
                                     {{Action::Install, fmt::format("add {} to the package", name)}}));
}

}  // namespace

std::vector<Fault> check_needs(const Inventory& inventory, bool self_contained) {
  std::vector<Fault> faults;
  for (const UnmetNeed& need : inventory.unmet_needs) {
    if (self_contained && must_be_bundled(need.name) && !inventory.files[need.needer].from_system) {
      faults.push_back(not_bundled(inventory, need.needer, need.name));
    } else if (need.searched_system && (is_rocm_library(need.name) || is_of_concern(inventory, need.needer))) {
      faults.push_back(missing_library(inventory, need.needer,
                                       finding_for(kLibraryNotFound, {}, {need.name}, fixes_for_missing(need.name))));
      faults.back().finding.details = {{"looked in", join_some(need.searched, 12)}};
    }
  }
  for (FileId id = 0; self_contained && id < inventory.files.size(); ++id) {
    for (const FileId library : inventory.files[id].needs) {
      const std::string_view name = inventory.files[library].path.name();
      if (!inventory.files[id].from_system && inventory.files[library].from_system && must_be_bundled(name)) {
        faults.push_back(not_bundled(inventory, id, name));
      }
    }
  }
  for (const DanglingLink& link : inventory.dangling_links) {
    faults.push_back({finding_for(kDanglingLink, {}, {link.target},
                                  {{Action::Install, "install or pack the file that it points to"}})});
    faults.back().finding.paths = {link.path};
  }
  for (const RuntimeClash& clash : inventory.clashes) faults.push_back(clash_fault(inventory, clash));
  excuse_optional_plugins(inventory, faults);
  append(faults, check_host_symbols(inventory));
  append(faults, check_executable_stacks(inventory));
  return faults;
}

std::vector<Fault> check_hip_soname(const Inventory& inventory, const Release& release,
                                    const std::vector<RuntimeCopy>& installed) {
  std::vector<Fault> faults;
  for (const UnmetNeed& need : inventory.unmet_needs) {
    const auto major = hip_soname_major(need.name);
    if (!major || may_have_soname(release, *major) || need.searched_system) continue;
    if (std::ranges::any_of(installed, [&](const RuntimeCopy& copy) { return copy.soname == need.name; })) continue;
    faults.push_back(
        missing_library(inventory, need.needer,
                        finding_for(kOtherHipSoname, {.rocm = release.name},
                                    {need.name, std::to_string(release.hip_soname())}, fixes_for_missing(need.name))));
  }
  excuse_optional_plugins(inventory, faults);
  return faults;
}

std::optional<int> needed_hip_soname(const Inventory& inventory) {
  std::optional<int> highest;
  for (const InventoryFile& file : inventory.files) {
    if (!file.contents->host) continue;
    for (const std::string& name : file.contents->host->needed) highest = std::max(highest, hip_soname_major(name));
  }
  return highest;
}

std::vector<std::string> unchecked_libraries(const Inventory& inventory) {
  std::set<std::string> names;
  for (const UnmetNeed& need : inventory.unmet_needs) {
    if (!need.searched_system && is_rocm_library(need.name)) names.insert(need.name);
  }
  return {names.begin(), names.end()};
}

}  // namespace gfxcheck
