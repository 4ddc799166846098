// rocBLAS, hipBLASLt and hipSPARSELt keep their matrix kernels in a folder that Tensile generated. This finds that
// folder; tensile_walk.cpp finds the files in it that one GPU needs.
#include "container/formats.h"
#include "inventory/side_files/side_files.h"
#include "inventory/side_files/tensile_walk.h"
#include "rocm/known_libraries.h"
#include "rocm/names/name_tag.h"
#include "support/paths.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

/// The processors that a folder has an index for; with one shared index, those that it has helper kernels for.
void note_covered(const std::vector<std::string>& names, std::vector<std::string>& covered) {
  const bool shared_index = std::ranges::any_of(names, [](const std::string& name) {
    return name.starts_with("TensileLibrary.") && is_tensile_index_name(name);
  });
  for (const std::string& name : names) {
    const bool own_index = is_tensile_index_name(name) &&
                           (name.starts_with("TensileLibrary_lazy_gfx") || name.starts_with("TensileLibrary_gfx"));
    if (!own_index && !(shared_index && name.starts_with(kHelperKernels))) continue;
    for (const TargetId& target : targets_in_name(name)) add_unique(covered, target.processor);
  }
}

bool is_rocblas(const KernelLibrary& library) { return library.known != nullptr && library.known->tensile.is_rocblas; }

/// With no GPU asked about, each that the folder has files for, in both xnack settings.
std::vector<TargetId> gpus_to_walk(const ReadPlan& plan, const KernelLibrary& library) {
  std::vector<TargetId> gpus = plan.gpus;
  if (plan.depth != ReadPlan::Depth::Everything) return gpus;
  for (const std::string& processor : library.covered) {
    for (const Feature xnack : {Feature::Off, Feature::On}) {
      gpus.push_back(with_usual_features({.processor = processor, .xnack = xnack}));
    }
  }
  return gpus;
}

void read_tensile_folder(const SideFileSearch& search, const Place& base, KernelLibrary library) {
  if (library.folder_found) search.claim_folder(base, library);
  const std::vector<std::string> names = base.tree->names_in(base.path);
  const bool has_subfolders = is_rocblas(library) || library.variable.empty();
  note_covered(names, library.covered);
  for (const std::string& name : names) {
    if (has_subfolders && name.starts_with("gfx"))
      note_covered(base.tree->names_in(join_path(base.path, name)), library.covered);
  }

  for (const TargetId& gpu : gpus_to_walk(search.gatherer.request().plan, library)) {
    if (library.sets.contains(kernel_set_key(gpu))) continue;
    Place folder = base;
    for (const std::string& name :
         {gpu.processor, gpu.processor + (gpu.xnack == Feature::On ? "-xnack+" : "-xnack-")}) {
      if (has_subfolders && has(names, name)) folder.path = join_path(base.path, name);
    }
    library.sets[kernel_set_key(gpu)] = walk_tensile_index(search.gatherer, library, base, folder, gpu);
  }
  search.gatherer.inventory().libraries.push_back(std::move(library));
}

/// Debian has a folder for each version, and several can be installed. The `*` of `pattern` stands for the version.
std::vector<std::string> versioned_folders(std::string_view pattern, const Place& owner, const std::string& soname) {
  const std::string major = soname.substr(soname.rfind('.') + 1) + ".";
  const std::string real = owner.tree->resolve(owner.path).value_or(owner.path);
  const std::string parent = join_path(parent_path(real), pattern.substr(0, pattern.find('*') - 1));
  std::vector<std::string> own;
  std::vector<std::string> others;
  for (const std::string& name : owner.tree->names_in(parent)) {
    if (is_digit(name[0])) (name.starts_with(major) ? own : others).push_back(replace_all(pattern, "*", name));
  }
  return own.empty() ? others : own;
}

/// Whose folder it is, if it is called NAME/library or NAME/VERSION/library.
const KnownLibrary* owner_by_layout(std::string_view folder) {
  if (base_name(folder) != "library") return nullptr;
  folder = parent_path(folder);
  if (const std::string_view name = base_name(folder); !name.empty() && is_digit(name[0])) folder = parent_path(folder);
  const KnownLibrary* known = library_of_folder(base_name(folder));
  return known != nullptr && known->side_files == KnownLibrary::SideFiles::Tensile ? known : nullptr;
}

}  // namespace

void add_tensile_library(const SideFileSearch& search, FileId owner) {
  KernelLibrary library = search.library_of(owner, KernelLibrary::Kind::Tensile);
  const TensileLayout& layout = library.known->tensile;
  const std::string soname = search.gatherer.inventory().files[owner].contents->host->soname;
  std::vector<std::string> folders;
  for (const std::string_view folder : layout.folders.words()) {
    if (contains(folder, "*")) {
      append(folders, versioned_folders(folder, search.gatherer.place_of(owner), soname));
    } else {
      folders.emplace_back(folder);
    }
  }
  const Place base = search.locate(library, std::string(layout.variable), folders);
  read_tensile_folder(search, base, std::move(library));
}

void add_orphan_tensile_folders(const SideFileSearch& search) {
  Inventory& inventory = search.gatherer.inventory();
  for (FileId id = 0, count = inventory.files.size(); id < count; ++id) {
    const InventoryFile& file = inventory.files[id];
    const std::string_view name = file.path.name();
    const bool is_tensile =
        name.starts_with(kHelperKernels) || (is_tensile_index_name(name) && name.starts_with("TensileLibrary_lazy_"));
    if (file.library || file.named || !is_tensile) continue;

    const Place& place = search.gatherer.place_of(id);
    Place base{place.tree, std::string(parent_path(place.path))};
    if (base_name(base.path).starts_with("gfx") && contains(file.relative_path, "/"))
      base.path = parent_path(base.path);
    if (base.path.empty()) base.path = ".";
    KernelLibrary library{.input = file.input,
                          .folder = base.tree->shown(base.path),
                          .folder_found = true,
                          .known = owner_by_layout(base.path)};
    // A variable has sent the library elsewhere, so these files are not used at all.
    library.unused = std::ranges::any_of(inventory.libraries, [&](const KernelLibrary& other) {
      return other.kind == library.kind && other.known == library.known && !other.variable.empty();
    });
    read_tensile_folder(search, base, std::move(library));
  }
}

}  // namespace gfxcheck
