#include "inventory/loader/plugins.h"

#include <fnmatch.h>

#include "rocm/known_libraries.h"
#include "rocm/rocm_library.h"
#include "support/paths.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

/// The folder that the file really is in.
Place real_folder_of(const Gatherer& gatherer, FileId file) {
  const Place& place = gatherer.place_of(file);
  const std::string folder(parent_path(place.tree->resolve(place.path).value_or(place.path)));
  return {place.tree, folder.empty() ? "." : folder};
}

std::vector<Place> matching_folders(const Place& start, std::string_view pattern) {
  std::vector<std::string> paths{start.path};
  for (const std::string_view part : split(pattern, "/")) {
    std::vector<std::string> deeper;
    for (const std::string& path : paths) {
      for (const std::string& name :
           contains(part, "*") ? start.tree->names_in(path) : std::vector{std::string(part)}) {
        if (fnmatch(std::string(part).c_str(), name.c_str(), 0) != 0) continue;
        if (const auto real = start.tree->resolve_as(join_path(path, name), NodeKind::Folder)) deeper.push_back(*real);
      }
    }
    paths = std::move(deeper);
  }
  std::vector<Place> places;
  places.reserve(paths.size());
  for (std::string& path : paths) places.push_back({start.tree, std::move(path)});
  return places;
}

std::vector<FileId> read_kernel_folder(Gatherer& gatherer, const Place& folder, FileId host) {
  Inventory& inventory = gatherer.inventory();
  const ShownPath shown = folder.tree->shown(folder.path);
  gatherer.add_folder({folder,
                       {.path = shown,
                        .relative_path = std::string(base_name(folder.path)),
                        .input = inventory.files[host].input,
                        .from_system = inventory.files[host].from_system}});
  gatherer.finish();
  std::vector<FileId> files;
  for (FileId id = 0; id < inventory.files.size(); ++id) {
    const InventoryFile& file = inventory.files[id];
    if (file.contents->has_gpu_code() && parent_path(file.path.text()) == shown.text()) files.push_back(id);
  }
  return files;
}

}  // namespace

bool is_known_plugin(const InventoryFile& file) {
  const KnownLibrary* known = known_library(file);
  return known != nullptr && !known->loaded_by_host.empty();
}

std::vector<FileId> open_plugins(Gatherer& gatherer, FileId host, FileId program, const std::optional<Place>& named) {
  Inventory& inventory = gatherer.inventory();
  const Plugins& plugins = known_library(inventory.files[host])->plugins;
  std::vector<Place> folders;
  for (const std::string_view pattern : plugins.folders.words()) {
    append(folders, matching_folders(real_folder_of(gatherer, host), pattern));
  }
  if (!plugins.stem.empty()) folders.push_back(real_folder_of(gatherer, program));

  std::vector<FileId> found;
  const auto add = [&](const Place& place) {
    const auto file = gatherer.add_now(place, inventory.files[host].input, inventory.files[host].from_system);
    if (file) add_unique(found, *file);
  };
  bool has_others = false;
  for (const Place& folder : folders) {
    if (plugins.stem.empty()) {
      append(found, read_kernel_folder(gatherer, folder, host));
      continue;
    }
    for (const std::string& name : folder.tree->names_in(folder.path)) {
      const std::string stem = library_stem(name);
      if (stem == plugins.stem) add({folder.tree, join_path(folder.path, name)});
      has_others = has_others || plugins.others.has(stem);
    }
  }
  if (named) add(*named);
  inventory.files[host].lacks_hip_plugin = found.empty() && has_others;
  return found;
}

}  // namespace gfxcheck
