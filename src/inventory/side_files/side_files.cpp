#include "inventory/side_files/side_files.h"

#include "inventory/side_files/caches.h"
#include "inventory/side_files/named_kernels.h"
#include "rocm/known_libraries.h"
#include "support/paths.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

void add_aotriton(const SideFileSearch& search, FileId owner) {
  Inventory& inventory = search.gatherer.inventory();
  KernelLibrary library = search.library_of(owner, KernelLibrary::Kind::Aotriton);
  const Place folder = search.locate(library, "", {"aotriton.images"});
  // Before 0.8 the kernels were inside the library, whose name then had no version.
  const std::string& soname = inventory.files[owner].contents->host->soname;
  if (!library.folder_found && (soname.ends_with(".so") || contains(soname, ".so.0.7"))) return;
  if (library.folder_found) search.claim_folder(folder, library);
  inventory.libraries.push_back(std::move(library));
}

void add_miopen(const SideFileSearch& search, FileId owner) {
  Inventory& inventory = search.gatherer.inventory();
  KernelLibrary library = search.library_of(owner, KernelLibrary::Kind::Miopen);
  const Place folder = search.locate(library, "MIOPEN_SYSTEM_DB_PATH", {"../../share/miopen/db", "../share/miopen/db"});
  for (const std::string& name : folder.tree->names_in(folder.path)) {
    const std::string processor = processor_of_miopen_database(name);
    if (!processor.empty()) add_unique(library.covered, processor);
  }
  inventory.libraries.push_back(std::move(library));
}

}  // namespace

std::string processor_of_miopen_database(std::string_view file_name) {
  if (!file_name.ends_with(".kdb") && !file_name.ends_with(".ukdb")) return {};
  // The number of compute units follows the processor without a separator: gfx90a6e.kdb.
  const auto processors = all_processors();
  const auto* found = find_where(processors, [&](const Processor& each) { return file_name.starts_with(each.name); });
  return found != nullptr ? std::string(found->name) : std::string();
}

KernelLibrary SideFileSearch::library_of(FileId owner, KernelLibrary::Kind kind) const {
  const InventoryFile& file = gatherer.inventory().files[owner];
  return {.kind = kind, .owner = owner, .input = file.input, .known = known_library(file)};
}

Place SideFileSearch::locate(KernelLibrary& library, const std::string& variable_name,
                             const std::vector<std::string>& folders) const {
  std::vector<Place> candidates;
  if (const auto chosen = variable(environment, variable_name); chosen && !chosen->empty()) {
    library.variable = variable_name;
    candidates.push_back({&system, *chosen});
  } else {
    const Place& owner = gatherer.place_of(*library.owner);
    // The library goes by the name that it was loaded under, which may be this one or the real one.
    for (const std::string& path : {owner.tree->resolve(owner.path).value_or(owner.path), owner.path}) {
      for (const std::string& folder : folders)
        candidates.push_back({owner.tree, join_path(parent_path(path), folder)});
    }
  }
  Place place{candidates.back().tree, normal_path(candidates.back().path)};
  for (const Place& candidate : candidates) {
    const auto real = candidate.tree->resolve_as(candidate.path, NodeKind::Folder);
    if (!real) continue;
    place = {candidate.tree, *real};
    library.folder_found = true;
    break;
  }
  library.folder = place.tree->shown(place.path);
  return place;
}

void SideFileSearch::claim_folder(const Place& folder, const KernelLibrary& library) const {
  Inventory& inventory = gatherer.inventory();
  if (library.owner) {
    const InventoryFile& owner = inventory.files[*library.owner];
    const std::string relative = join_path(base_name(parent_path(folder.path)), base_name(folder.path));
    gatherer.add_folder(
        {folder,
         {.path = library.folder, .relative_path = relative, .input = owner.input, .from_system = owner.from_system}});
    gatherer.finish();
  }
  const std::string prefix = folder.path == "." ? "" : folder.path + (folder.path.ends_with('/') ? "" : "/");
  for (FileId id = 0; id < inventory.files.size(); ++id) {
    const Place& place = gatherer.place_of(id);
    InventoryFile& file = inventory.files[id];
    const bool inside =
        place.path.starts_with(prefix) &&
        (place.tree == folder.tree || place.tree->node(place.path).identity == folder.tree->node(place.path).identity);
    // A zip of packs is a tree of its own, so it is known by its shown path.
    const bool nested = file.path.text().starts_with(library.folder.text() + "/");
    if ((inside || nested) && !file.library && !file.contents->host) file.library = inventory.libraries.size();
  }
}

void find_side_files(Gatherer& gatherer, Tree& system, const Environment& environment) {
  const SideFileSearch search{gatherer, system, environment};
  Inventory& inventory = gatherer.inventory();
  for (FileId id = 0, count = inventory.files.size(); id < count; ++id) {
    const auto contents = inventory.files[id].contents;
    if (!contents->host) continue;
    if (contents->kpack_reference) add_kpack_library(search, id);
    const KnownLibrary* known = known_library(inventory.files[id]);
    switch (known != nullptr ? known->side_files : KnownLibrary::SideFiles::None) {
      case KnownLibrary::SideFiles::Tensile: add_tensile_library(search, id); break;
      case KnownLibrary::SideFiles::Aotriton: add_aotriton(search, id); break;
      case KnownLibrary::SideFiles::Miopen: add_miopen(search, id); break;
      case KnownLibrary::SideFiles::None: break;
    }
  }
  add_orphan_tensile_folders(search);
  mark_cache_entries(gatherer);
  list_named_kernels(gatherer);
}

}  // namespace gfxcheck
