// Each program, and each library that nothing loads, is followed as the start of a process of its own. That matters
// because the dynamic loader takes a library that the process already has, by whatever path it came.
#include "inventory/loader/needs.h"

#include <algorithm>
#include <set>

#include "inventory/loader/host_symbols.h"
#include "inventory/loader/installed_runtimes.h"
#include "inventory/loader/library_finder.h"
#include "inventory/loader/plugins.h"
#include "inventory/loader/python_packages.h"
#include "rocm/known_libraries.h"
#include "support/paths.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

/// What one process has loaded so far.
struct Process {
  /// In the order of loading.
  std::vector<FileId> loaded;
  /// What loaded each of them, if anything did.
  std::map<FileId, std::optional<FileId>> loaders;
  /// By the name that it was asked for under, and by its soname.
  std::map<std::string, FileId> by_name;
  /// Those that no earlier process had.
  std::vector<FileId> first_visits;
  bool lacks_a_library = false;
};

class NeedFollower {
 public:
  NeedFollower(Gatherer& gatherer, Tree* system, const Environment& environment)
      : gatherer_(gatherer),
        inventory_(gatherer.inventory()),
        system_(system),
        environment_(environment),
        finder_(gatherer, system, environment) {}

  void follow_all() {
    std::set<std::string> needed_names;
    std::vector<FileId> roots;
    for (FileId id = 0; id < inventory_.files.size(); ++id) {
      const auto& host = inventory_.files[id].contents->host;
      if (!host) continue;
      roots.push_back(id);
      for (const std::string& name : host->needed) needed_names.insert(lowercase(name));
    }
    // A library is resolved with the search paths of what loads it, so that goes first.
    std::vector<std::tuple<bool, bool, bool, FileId>> in_order;
    for (const FileId id : roots) {
      const InventoryFile& file = inventory_.files[id];
      const HostBinary& host = *file.contents->host;
      const bool is_needed =
          needed_names.contains(lowercase(host.soname)) || needed_names.contains(lowercase(file.path.name()));
      in_order.emplace_back(is_needed, is_known_plugin(file), host.kind != HostBinary::Kind::Program, id);
    }
    std::ranges::sort(in_order);
    for (const auto& [is_needed, is_plugin, is_library, root] : in_order) {
      if (!resolved_.contains(root)) follow_root(root);
    }
    choose_runtime();
  }

 private:
  void follow_root(FileId root) {
    Process process;
    if (const auto torch = finder_.torch_for(root); torch && inventory_.files[*torch].contents->host) {
      if (!resolved_.contains(*torch)) inventory_.files[*torch].needed_by = root;
      load(*torch, std::nullopt, process);
    }
    load(root, std::nullopt, process);
    take_stock(root, process);
    if (inventory_.files[root].contents->host->kind == HostBinary::Kind::Program) {
      finder_.note_program(root, process.by_name);
    }
    for (const FileId host : process.loaded) follow_plugins(host, root, process);
  }

  void follow_plugins(FileId host, FileId root, const Process& process) {
    const KnownLibrary* known = known_library(inventory_.files[host]);
    if (known == nullptr || known->plugins.folders.empty()) return;
    std::optional<Place> named;
    if (const auto path = variable(environment_, std::string(known->plugins.variable)); path && system_ != nullptr) {
      named = Place{system_, *path};
    }
    for (const FileId plugin : open_plugins(gatherer_, host, root, named)) {
      add_unique(inventory_.files[host].needs, plugin);
      if (resolved_.contains(plugin) || !inventory_.files[plugin].contents->host) continue;
      inventory_.files[plugin].needed_by = host;
      // ollama has a plug-in for each of several ROCm releases, and starts a process for the one that it takes.
      Process with_plugin = process;
      load(plugin, host, with_plugin);
      take_stock(plugin, with_plugin);
    }
  }

  /// Notes what is wrong with the process as a whole.
  void take_stock(FileId root, Process& process) {
    std::vector<FileId> hip;
    std::vector<FileId> hsa;
    size_t files_with_code = 0;
    for (const FileId id : process.loaded) {
      const FileContents& contents = *inventory_.files[id].contents;
      if (contents.hip_runtime) hip.push_back(id);
      if (contents.is_hsa_runtime) hsa.push_back(id);
      files_with_code += contents.has_gpu_code() ? 1 : 0;
    }
    if (!hip.empty()) runtime_votes_[hip.front()] += files_with_code + (hip.front() == root ? 0 : 1);
    if (hip.size() > 1 || hsa.size() > 1) inventory_.clashes.push_back({root, hip.size() > 1 ? hip : hsa});
    const std::vector<FileId> needers = std::exchange(process.first_visits, {});
    if (!process.lacks_a_library)
      append(inventory_.unmet_symbols, find_unmet_symbols(inventory_, process.loaded, needers));
  }

  /// Breadth first, as the loader goes.
  void load(FileId first, std::optional<FileId> loader, Process& process) {
    size_t next = process.loaded.size();
    admit(first, loader, process);
    for (; next < process.loaded.size(); ++next) {
      const FileId needer = process.loaded[next];
      const auto contents = inventory_.files[needer].contents;
      if (!contents->host) continue;
      const bool first_visit = resolved_.insert(needer).second;
      if (first_visit) process.first_visits.push_back(needer);
      for (const std::string& name : contents->host->needed) {
        const auto library = find(name, needer, process, first_visit);
        if (!library) {
          process.lacks_a_library = true;
          continue;
        }
        if (first_visit) add_unique(inventory_.files[needer].needs, *library);
        InventoryFile& file = inventory_.files[*library];
        if (!resolved_.contains(*library) && !file.needed_by && !process.loaders.contains(*library))
          file.needed_by = needer;
        process.by_name.emplace(name, *library);
        admit(*library, needer, process);
      }
    }
  }

  void admit(FileId file, std::optional<FileId> loader, Process& process) const {
    if (!process.loaders.emplace(file, loader).second) return;
    process.loaded.push_back(file);
    const auto& host = inventory_.files[file].contents->host;
    if (host && !host->soname.empty()) process.by_name.emplace(host->soname, file);
  }

  std::optional<FileId> find(const std::string& name, FileId needer, const Process& process, bool first_visit) {
    if (const auto loaded = process.by_name.find(name); loaded != process.by_name.end()) return loaded->second;
    const auto [known, is_new] = found_.try_emplace({needer, name});
    if (!is_new) return known->second;

    constexpr size_t kLongestChain = 64;
    std::vector<FileId> chain;
    for (std::optional<FileId> at = needer; at && chain.size() < kLongestChain; at = process.loaders.at(*at)) {
      chain.insert(chain.begin(), *at);
    }
    std::vector<std::string> searched;
    known->second = finder_.find(name, chain, searched);
    if (!known->second && first_visit) {
      const bool certain = system_ != nullptr && !inventory_.files[needer].contents->is_windows();
      inventory_.unmet_needs.push_back({name, needer, certain, std::move(searched)});
    }
    return known->second;
  }

  /// The copy that most of the GPU code would run on; else any that came with the inputs.
  void choose_runtime() {
    std::tuple<bool, size_t> best;
    for (FileId id = 0; id < inventory_.files.size(); ++id) {
      const InventoryFile& file = inventory_.files[id];
      if (!file.contents->hip_runtime) continue;
      const std::tuple rank{!package_of_private_runtime(file), runtime_votes_[id]};
      if (inventory_.runtime && rank <= best) continue;
      inventory_.runtime = id;
      best = rank;
    }
    // Triton's copy serves Triton alone, so it says nothing of what other libraries will run on.
    const auto triton =
        inventory_.runtime ? package_of_private_runtime(inventory_.files[*inventory_.runtime]) : std::nullopt;
    const auto is_others_code = [&](const InventoryFile& file) {
      return file.contents->has_gpu_code() && !file.path.as_folders().starts_with(*triton);
    };
    if (triton && std::ranges::any_of(inventory_.files, is_others_code)) inventory_.runtime.reset();
  }

  Gatherer& gatherer_;
  Inventory& inventory_;
  Tree* system_;
  const Environment& environment_;
  LibraryFinder finder_;
  std::set<FileId> resolved_;
  std::map<std::pair<FileId, std::string>, std::optional<FileId>> found_;
  std::map<FileId, size_t> runtime_votes_;
};

}  // namespace

void follow_needs(Gatherer& gatherer, Tree* system, const Environment& environment) {
  NeedFollower(gatherer, system, environment).follow_all();
  std::vector<InventoryFile>& files = gatherer.inventory().files;
  for (FileId id = 0; id < files.size(); ++id) {
    const Place& place = gatherer.place_of(id);
    if (!files[id].contents->hip_runtime) continue;
    files[id].stated_release = release_beside(*place.tree, place.tree->resolve(place.path).value_or(place.path));
  }
  for (auto& [place, link] : gatherer.dangling_links()) {
    const bool into_system = system != nullptr && place.tree != system && link.target.starts_with('/');
    if (!into_system || !system->resolve(link.target)) gatherer.inventory().dangling_links.push_back(std::move(link));
  }
}

}  // namespace gfxcheck
