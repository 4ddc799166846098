#include "inventory/loader/library_finder.h"

#include "inventory/loader/plugins.h"
#include "inventory/loader/python_packages.h"
#include "rocm/known_libraries.h"
#include "rocm/rocm_library.h"
#include "support/paths.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

std::string key_for(std::string_view name, bool windows) { return windows ? lowercase(name) : std::string(name); }

bool is_below(std::string_view path, std::string_view folder) {
  return !folder.empty() && path.starts_with(folder) && path.substr(folder.size()).starts_with('/');
}

}  // namespace

LibraryFinder::LibraryFinder(Gatherer& gatherer, Tree* system, const Environment& environment)
    : gatherer_(gatherer), inventory_(gatherer.inventory()), system_(system) {
  if (system_ != nullptr) search_ = read_search_path(*system_, environment);
  for (FileId id = 0; id < inventory_.files.size(); ++id) {
    const InventoryFile& file = inventory_.files[id];
    if (!file.contents->host) continue;
    const std::string name = key_for(file.path.name(), file.contents->is_windows());
    inputs_by_name_[name].push_back(id);
    const std::string& soname = file.contents->host->soname;
    if (!soname.empty() && soname != name) inputs_by_name_[soname].push_back(id);
  }
}

bool LibraryFinder::suits(FileId library, FileId needer) const {
  const FileContents& contents = *inventory_.files[library].contents;
  // A damaged library is what the loader would take too, and is reported as damaged.
  if (!contents.host) return !contents.problems.empty();
  return contents.host->machine == inventory_.files[needer].contents->host->machine;
}

std::vector<Place> LibraryFinder::folders_of(const std::string& list, FileId file) const {
  std::vector<Place> folders;
  const Place& place = gatherer_.place_of(file);
  // A program's own links are followed before $ORIGIN is taken; a library's are not.
  const bool is_program = inventory_.files[file].contents->host->kind == HostBinary::Kind::Program;
  std::string origin(parent_path(is_program ? place.tree->resolve(place.path).value_or(place.path) : place.path));
  if (origin.empty()) origin = ".";
  for (const std::string& item : split_list(list, ":")) {
    const std::string folder = replace_all(replace_all(item, "${ORIGIN}", origin), "$ORIGIN", origin);
    const bool beside_file = folder != item;
    if (beside_file || (folder.starts_with('/') && !place.tree->is_disk() && place.tree != system_)) {
      folders.push_back({place.tree, folder});
    }
    if (!beside_file && system_ != nullptr) folders.push_back({system_, folder});
  }
  return folders;
}

std::optional<FileId> LibraryFinder::try_place(const Place& place, FileId needer) {
  const auto found =
      system_ != nullptr ? gatherer_.add_now(place, inventory_.files[needer].input, true) : gatherer_.known_at(place);
  return found && suits(*found, needer) ? found : std::nullopt;
}

std::optional<FileId> LibraryFinder::among_inputs(const std::string& name, FileId needer) const {
  const InventoryFile& file = inventory_.files[needer];
  const auto named = inputs_by_name_.find(key_for(name, file.contents->is_windows()));
  if (named == inputs_by_name_.end()) return std::nullopt;
  std::optional<FileId> best;
  std::pair<bool, size_t> best_rank;
  for (const FileId id : named->second) {
    const InventoryFile& library = inventory_.files[id];
    if (id == needer || !suits(id, needer)) continue;
    const auto shared = static_cast<size_t>(std::ranges::mismatch(library.path.text(), file.path.text()).in1 -
                                            library.path.text().begin());
    const std::pair rank{!package_of_private_runtime(library), shared};
    if (best && rank <= best_rank) continue;
    best = id;
    best_rank = rank;
  }
  return best;
}

std::optional<FileId> LibraryFinder::in_site_packages(const std::string& name, FileId root, FileId needer) {
  Tree* tree = gatherer_.place_of(root).tree;
  const auto site = site_packages_of(gatherer_.place_of(root).path);
  if (!site) return std::nullopt;
  const auto [known, is_new] = library_folders_.try_emplace({tree, *site});
  if (is_new) known->second = package_library_folders(*tree, *site);
  // PyTorch bundles libamdhip64.so.6 under the name libamdhip64.so.
  const std::string unversioned = name.substr(0, name.find(".so.")) + ".so";
  for (const std::string& folder : known->second) {
    if (const auto found = try_place({tree, join_path(folder, name)}, needer)) return found;
    if (!contains(name, ".so.") || !tree->resolve(join_path(folder, unversioned))) continue;
    const auto found = try_place({tree, join_path(folder, unversioned)}, needer);
    if (found && inventory_.files[*found].contents->host && inventory_.files[*found].contents->host->soname == name)
      return found;
  }
  return std::nullopt;
}

std::optional<FileId> LibraryFinder::torch_for(FileId extension) {
  const InventoryFile& file = inventory_.files[extension];
  if (is_torch_library(file.path.name()) || std::ranges::none_of(file.contents->host->needed, is_torch_library)) {
    return std::nullopt;
  }
  for (const char* name : {"libtorch_python.so", "libtorch.so", "libtorch_hip.so", "libc10_hip.so"}) {
    if (const auto found = among_inputs(name, extension)) return found;
    if (const auto found = in_site_packages(name, extension, extension)) return found;
  }
  return std::nullopt;
}

void LibraryFinder::note_program(FileId program, const std::map<std::string, FileId>& loaded) {
  for (const auto& [name, library] : loaded) loaded_by_programs_.emplace(name, std::pair(program, library));
}

std::optional<FileId> LibraryFinder::loaded_by_host(const std::string& name, FileId plugin, FileId needer) {
  if (inventory_.files[plugin].contents->host->kind != HostBinary::Kind::Library) return std::nullopt;
  const Place place = gatherer_.place_of(plugin);
  const KnownLibrary* known = known_library(inventory_.files[plugin]);
  if (known != nullptr && known->loaded_by_host.has(library_stem(name))) {
    for (const char* folder : {".", "..", "../.."}) {
      const std::string path = join_path(join_path(parent_path(place.path), folder), name);
      if (const auto found = try_place({place.tree, path}, needer)) return found;
    }
    return among_inputs(name, needer);
  }
  // Any other is taken for a program's plug-in if it lies below that program's libraries, or in its own prefix.
  for (auto [at, end] = loaded_by_programs_.equal_range(name); at != end; ++at) {
    const auto [program, library] = at->second;
    const std::string_view prefix = parent_path(parent_path(gatherer_.place_of(program).path));
    const bool in_prefix = prefix != "/usr" && is_below(place.path, prefix);
    if (in_prefix || is_below(place.path, parent_path(gatherer_.place_of(library).path))) return library;
  }
  return std::nullopt;
}

std::optional<FileId> LibraryFinder::find(const std::string& name, const std::vector<FileId>& chain,
                                          std::vector<std::string>& searched) {
  const FileId needer = chain.back();
  const auto needer_contents = inventory_.files[needer].contents;
  const HostBinary& host = *needer_contents->host;
  Tree* own_tree = gatherer_.place_of(needer).tree;
  const auto in_folders = [&](const std::vector<Place>& folders) -> std::optional<FileId> {
    for (const Place& folder : folders) {
      add_unique(searched, folder.tree->shown(folder.path));
      if (const auto found = try_place({folder.tree, join_path(folder.path, name)}, needer)) return found;
    }
    return std::nullopt;
  };
  const auto system_folders = [&](const std::vector<std::string>& paths) {
    std::vector<Place> folders;
    folders.reserve(paths.size());
    for (const std::string& path : paths) folders.push_back({system_, path});
    return folders;
  };

  if (host.windows) {
    const auto beside = in_folders({{own_tree, std::string(parent_path(gatherer_.place_of(needer).path))}});
    return beside ? beside : among_inputs(name, needer);
  }
  if (contains(name, "/")) {
    const std::vector<Place> places = folders_of(name, needer);
    const auto found = places.empty() ? std::nullopt : try_place(places.back(), needer);
    return found ? found : among_inputs(std::string(base_name(name)), needer);
  }

  std::vector<Place> folders;
  for (auto loader = chain.rbegin(); loader != chain.rend() && host.runpath.empty(); ++loader) {
    const HostBinary& loading = *inventory_.files[*loader].contents->host;
    if (loading.runpath.empty()) append(folders, folders_of(loading.rpath, *loader));
  }
  append(folders, system_folders(search_.library_path));
  append(folders, folders_of(host.runpath, needer));
  if (const auto found = in_folders(folders)) return found;

  // A package is yet to be installed, after which its own libraries will be the system's.
  if (system_ == nullptr || own_tree != system_) {
    if (const auto found = among_inputs(name, needer)) return found;
  }
  if (system_ == nullptr) return std::nullopt;
  const FileId root = chain.front();
  const bool preloaded = gets_preloaded_libraries(inventory_.files[root], gatherer_.place_of(root).path);
  if (const auto found = preloaded ? in_site_packages(name, root, needer) : std::nullopt) return found;
  if (!search_.cache.empty()) add_unique(searched, system_->shown("/etc/ld.so.cache"));
  for (auto [at, end] = search_.cache.equal_range(name); at != end; ++at) {
    if (const auto found = try_place({system_, at->second}, needer)) return found;
  }
  if (const auto found = in_folders(system_folders(search_.default_folders))) return found;
  if (const auto found = in_site_packages(name, root, needer)) return found;
  const FileId* plugin = find_where(chain, [&](FileId id) { return is_known_plugin(inventory_.files[id]); });
  if (const auto found = loaded_by_host(name, plugin != nullptr ? *plugin : root, needer)) return found;

  // In a whole root, a library that lies somewhere off the search path is as good as missing.
  const auto found = among_inputs(name, needer);
  const bool loaded_by_python = found && site_packages_of(inventory_.files[*found].path);
  return gatherer_.request().root.empty() || loaded_by_python ? found : std::nullopt;
}

}  // namespace gfxcheck
