#include "commands/check/probe_library.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <set>

#include "container/read_file.h"
#include "inventory/loader/installed_runtimes.h"
#include "inventory/tree.h"
#include "io/file.h"
#include "probe/probe_error.h"
#include "rocm/rocm_library.h"
#include "rules/code/need_rules.h"
#include "support/paths.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

HipLibrary named_library(const std::string& path) try {
  const FileContents contents = read_file_contents(open_file(path), base_name(path), {});
  HipLibrary library{contents.hip_runtime.value_or(RuntimeCopy{})};
  library.copy.path = path;
  library.copy.stated_release = release_beside(*make_disk_tree(), path);
  return library;
} catch (const InputError& error) {
  throw ProbeError(fmt::format("--hip-library {}: {}", path, error.what()));
}

HipLibrary bundled_library(const Inventory& inventory, bool in_root) {
  std::vector<FileId> candidates;
  if (inventory.runtime) candidates.push_back(*inventory.runtime);
  for (FileId id = 0; id < inventory.files.size(); ++id) {
    if (inventory.files[id].contents->hip_runtime) candidates.push_back(id);
  }
  const FileId* own = find_where(candidates, [&](FileId id) { return in_root || !inventory.files[id].from_system; });
  if (own == nullptr) throw ProbeError("--hip-library bundled: the inputs hold no libamdhip64");
  return {runtime_copy(inventory.files[*own]), *own};
}

/// HIP opens comgr by name, so no need leads to it. Of several, its own is the one whose path is most like its.
std::optional<FileId> comgr_beside(const Inventory& inventory, FileId hip) {
  std::optional<FileId> nearest;
  std::ptrdiff_t longest = -1;
  for (FileId id = 0; id < inventory.files.size(); ++id) {
    const std::string& path = inventory.files[id].path;
    if (!base_name(path).starts_with("libamd_comgr") || !inventory.files[id].contents->host) continue;
    const std::ptrdiff_t shared = std::ranges::mismatch(path, inventory.files[hip].path.text()).in1 - path.begin();
    if (shared > longest) nearest = id;
    longest = std::max(longest, shared);
  }
  return nearest;
}

std::vector<FileId> runtime_files(const Inventory& inventory, FileId hip) {
  std::vector<FileId> files{hip};
  if (const auto comgr = comgr_beside(inventory, hip)) files.push_back(*comgr);
  for (size_t next = 0; next < files.size(); ++next) {
    for (const FileId need : inventory.files[files[next]].needs) {
      // What came from this machine is found there again.
      if (inventory.files[need].from_system == inventory.files[hip].from_system) add_unique(files, need);
    }
  }
  return files;
}

/// "libx.so" for "libx.so.1.2": links of one library differ only after that.
std::string_view stem(std::string_view name) { return name.substr(0, name.find(".so")); }

}  // namespace

std::vector<HipLibrary> hip_libraries(const CheckRequest& request, const Inventory& inventory) {
  if (request.hip_library == "bundled") return {bundled_library(inventory, !request.inputs.root.empty())};
  if (!request.hip_library.empty()) return {named_library(request.hip_library)};

  std::vector<HipLibrary> libraries;
  for (RuntimeCopy& copy : find_installed_runtimes(request.environment)) libraries.push_back({std::move(copy)});
  if (libraries.empty()) throw ProbeError("no libamdhip64 under ROCM_PATH, on the loader's path or under /opt/rocm*");
  const std::optional<int> needed = needed_hip_soname(inventory);
  std::ranges::stable_partition(
      libraries, [&](const HipLibrary& library) { return needed && hip_soname_major(library.copy.soname) == needed; });
  return libraries;
}

std::optional<std::string> path_on_disk(const InventoryFile& file, const InputOptions& options) {
  struct stat status{};
  const bool there = options.root.empty() && !file.path.is_member() && stat(file.path.text().c_str(), &status) == 0 &&
                     S_ISREG(status.st_mode) && static_cast<uint64_t>(status.st_size) == file.bytes.size();
  return there ? std::optional(file.path.text()) : std::nullopt;
}

std::string unpack_runtime(const Inventory& inventory, FileId hip, const std::string& folder) {
  const std::vector<FileId> files = runtime_files(inventory, hip);
  std::set<std::string> needed;
  for (const FileId id : files)
    needed.insert(inventory.files[id].contents->host->needed.begin(), inventory.files[id].contents->host->needed.end());
  for (const FileId id : files) {
    const InventoryFile& file = inventory.files[id];
    const std::string name(file.path.name());
    if (file.bytes.size() == 0) continue;
    const std::string path = join_path(folder, name);
    const Descriptor copy(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRWXU));
    if (!copy && errno == EEXIST) continue;
    if (!copy) throw system_error("cannot write " + path);
    write_all(copy.get(), file.bytes, path);

    // The names come from the input, so none may lead out of the folder.
    const auto also_as = [&](const std::string& alias) {
      if (alias.empty() || alias != base_name(alias)) return;
      if (link(path.c_str(), join_path(folder, alias).c_str()) != 0 && errno != EEXIST) {
        throw system_error("cannot link " + path);
      }
    };
    also_as(file.contents->host->soname);
    for (const std::string& alias : needed) {
      if (stem(alias) == stem(name)) also_as(alias);
    }
  }
  return join_path(folder, inventory.files[hip].path.name());
}

}  // namespace gfxcheck
