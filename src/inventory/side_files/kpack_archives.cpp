#include "inventory/side_files/side_files.h"
#include "rocm/names/name_tag.h"
#include "support/paths.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr std::string_view kPlaceholder = "@GFXARCH@";

struct Expansion {
  std::optional<TargetId> spelling;
  std::string path;
};

/// Every path that the template can stand for and that exists, the most specific spelling first.
std::vector<Expansion> expand(const Place& pattern) {
  const size_t at = pattern.path.find(kPlaceholder);
  if (at == std::string::npos) return {{std::nullopt, pattern.path}};
  const size_t name_start = pattern.path.rfind('/', at) + 1;
  const size_t after = at + kPlaceholder.size();
  const std::string before = pattern.path.substr(name_start, at - name_start);
  const std::string behind = pattern.path.substr(after, pattern.path.find('/', after) - after);

  std::vector<Expansion> expansions;
  for (const std::string& name : pattern.tree->names_in(pattern.path.substr(0, name_start))) {
    if (name.size() <= before.size() + behind.size() || !name.starts_with(before) || !name.ends_with(behind)) continue;
    const std::string word = name.substr(before.size(), name.size() - before.size() - behind.size());
    const auto spelling = word.starts_with("gfx") ? parse_target_id(word) : std::nullopt;
    if (spelling) expansions.push_back({spelling, replace_all(pattern.path, kPlaceholder, word)});
  }
  std::ranges::stable_sort(expansions, {}, [](const Expansion& expansion) {
    return std::pair(contains(expansion.spelling->processor, "generic"), -std::ssize(expansion.path));
  });
  return expansions;
}

struct ArchivePath {
  Place place;
  /// A path from a variable is taken as it is, placeholder and all.
  bool is_literal = false;
};

std::vector<ArchivePath> search_paths(const SideFileSearch& search, FileId owner, KernelLibrary& library) {
  std::vector<ArchivePath> places;
  const auto add_variable = [&](const char* name) {
    const std::vector<std::string> paths = split_list(variable(search.environment, name).value_or(""), ":");
    for (const std::string& path : paths) places.push_back({{&search.system, path}, true});
    if (!paths.empty()) library.variable = name;
    return !paths.empty();
  };
  if (const std::string off = variable(search.environment, "ROCM_KPACK_DISABLE").value_or("");
      !off.empty() && off != "0") {
    library.variable = "ROCM_KPACK_DISABLE";
    return places;
  }
  if (add_variable("ROCM_KPACK_PATH")) return places;
  add_variable("ROCM_KPACK_PATH_PREFIX");
  const Place& place = search.gatherer.place_of(owner);
  const std::string real = place.tree->resolve(place.path).value_or(place.path);
  for (const std::string& path : search.gatherer.inventory().files[owner].contents->kpack_reference->search_paths) {
    places.push_back({{place.tree, join_path(parent_path(real), path)}});
  }
  return places;
}

}  // namespace

void add_kpack_library(const SideFileSearch& search, FileId owner) {
  Inventory& inventory = search.gatherer.inventory();
  const ReadPlan& plan = search.gatherer.request().plan;
  KernelLibrary library = search.library_of(owner, KernelLibrary::Kind::Kpack);
  std::vector<std::string> patterns;
  for (const auto& [pattern, is_literal] : search_paths(search, owner, library)) {
    patterns.push_back(pattern.tree->shown(normal_path(pattern.path)));
    for (const Expansion& expansion : is_literal ? std::vector<Expansion>{{{}, pattern.path}} : expand(pattern)) {
      const Place place{pattern.tree, expansion.path};
      const auto real = place.tree->resolve_as(place.path, NodeKind::File);
      if (!real) continue;
      const bool wanted =
          !expansion.spelling || plan.depth != ReadPlan::Depth::Selected ||
          std::ranges::any_of(plan.gpus, [&](const TargetId& gpu) { return name_covers(*expansion.spelling, gpu); });
      const auto file = wanted ? search.gatherer.add_now(place, library.input) : search.gatherer.known_at(place);
      library.folder_found = true;
      library.archives.push_back({expansion.spelling, place.tree->shown(*real), file, wanted});
      if (expansion.spelling) add_unique(library.covered, expansion.spelling->processor);
      if (file) inventory.files[*file].library = inventory.libraries.size();
    }
  }
  library.folder = join_some(patterns, 4);
  inventory.libraries.push_back(std::move(library));
}

}  // namespace gfxcheck
