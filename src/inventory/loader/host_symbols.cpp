#include "inventory/loader/host_symbols.h"

#include <algorithm>
#include <unordered_set>

#include "rocm/known_libraries.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

const HostSymbols& symbols_of(const Inventory& inventory, FileId file) {
  return *inventory.files[file].contents->host->symbols;
}

std::optional<FileId> loaded_copy(const Inventory& inventory, const std::vector<FileId>& process,
                                  const KnownLibrary* wanted) {
  const FileId* found = find_where(process, [&](FileId id) { return known_library(inventory.files[id]) == wanted; });
  return found != nullptr ? std::optional(*found) : std::nullopt;
}

void add_unmet_versions(const Inventory& inventory, FileId needer, std::vector<UnmetSymbol>& unmet) {
  for (const NeededVersion& needed : symbols_of(inventory, needer).needed_versions) {
    const FileId* library = find_where(inventory.files[needer].needs, [&](FileId id) {
      const InventoryFile& file = inventory.files[id];
      return file.contents->host &&
             (file.contents->host->soname == needed.library || file.path.name() == needed.library);
    });
    if (library == nullptr || !inventory.files[*library].contents->host->symbols) continue;
    // Of a library that has no versions at all, the loader only warns.
    const std::vector<std::string>& defined = symbols_of(inventory, *library).defined_versions;
    if (!defined.empty() && !has(defined, needed.version)) unmet.push_back({needed.version, true, needer, *library});
  }
}

}  // namespace

std::vector<UnmetSymbol> find_unmet_symbols(const Inventory& inventory, const std::vector<FileId>& process,
                                            const std::vector<FileId>& needers) {
  const auto was_read = [&](FileId id) {
    const auto& host = inventory.files[id].contents->host;
    return host && host->symbols;
  };
  // Elsewhere a function may be called hipSomething by chance.
  const auto uses_rocm = [&](FileId id) {
    const KnownLibrary* known = known_library(inventory.files[id]);
    return inventory.files[id].contents->has_gpu_code() || (known != nullptr && known->is_rocm);
  };
  if (!std::ranges::all_of(process, was_read) || std::ranges::none_of(process, uses_rocm)) return {};

  std::unordered_set<std::string_view> defined;
  for (const FileId id : process) {
    const std::vector<std::string>& exported = symbols_of(inventory, id).exported;
    defined.insert(exported.begin(), exported.end());
  }
  std::vector<UnmetSymbol> unmet;
  for (const FileId needer : needers) {
    add_unmet_versions(inventory, needer, unmet);
    for (const std::string& name : symbols_of(inventory, needer).imported) {
      if (defined.contains(name)) continue;
      unmet.push_back({name, false, needer, loaded_copy(inventory, process, library_of_symbol(name))});
    }
  }
  return unmet;
}

}  // namespace gfxcheck
