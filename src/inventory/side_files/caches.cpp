// Caches are known by how their entries are laid out, since their folders can be anywhere and called anything.
#include "inventory/side_files/caches.h"

#include <nlohmann/json.hpp>

#include "inventory/side_files/side_files.h"
#include "support/paths.h"

namespace gfxcheck {
namespace {

bool is_hash(std::string_view text, size_t length, std::string_view digits) {
  return text.size() == length && text.find_first_not_of(digits) == std::string_view::npos;
}

/// KEY/NAME.hsaco, beside NAME.json with its target and __grp__NAME.json with the list of the entry's files. That
/// list is written last, and until then only the form of the key tells.
std::optional<CacheEntry> triton_entry(const Place& place) {
  constexpr std::string_view kEnding = ".hsaco";
  std::string_view name = base_name(place.path);
  if (!name.ends_with(kEnding)) return std::nullopt;
  name.remove_suffix(kEnding.size());
  const auto beside = [&](const std::string& prefix) {
    return place.tree->resolve(join_path(parent_path(place.path), prefix + std::string(name) + ".json"));
  };
  const auto description = beside("");
  const bool has_key = is_hash(base_name(parent_path(place.path)), 52, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567");
  if (!beside("__grp__") && !(has_key && description)) return std::nullopt;

  CacheEntry entry{"Triton"};
  const auto json = nlohmann::json::parse(description ? place.tree->small_file(*description) : "", nullptr, false);
  if (!json.is_object()) return entry;
  const nlohmann::json::json_pointer target("/target/arch");
  if (json.contains(target) && json[target].is_string()) {
    entry.processor = parse_target_id(json[target].get<std::string>()).value_or(TargetId{}).processor;
  }
  if (json.contains("shared") && json["shared"].is_number_unsigned()) entry.launch_lds_bytes = json["shared"];
  return entry;
}

/// A letter for the kind of entry, and then a hash.
bool is_inductor_key(std::string_view text, char kind) {
  return text.starts_with(kind) && is_hash(text, 52, "abcdefghijklmnopqrstuvwxyz234567");
}

/// Compiled code is ab/cab….ENDING. A saved graph, which holds copies of its kernels, is in a folder named by its key.
bool is_inductor_entry(std::string_view folder, std::string_view name) {
  if (is_inductor_key(folder, 'f') || is_inductor_key(folder, 'a')) return true;
  return is_inductor_key(name.substr(0, name.find('.')), 'c') && folder == name.substr(1, 2);
}

/// Built without SQLite, MIOpen keeps HASH/SOURCE.o, where the hash is of the GPU and the compiler's options.
bool is_miopen_entry(std::string_view folder, std::string_view name) {
  return is_hash(folder, 32, "0123456789abcdef") && name.ends_with(".o");
}

std::optional<CacheEntry> cache_entry(const InventoryFile& file, const Place& place) {
  const std::string_view name = base_name(place.path);
  if (file.contents->other == OtherKind::Database) {
    const std::string processor = processor_of_miopen_database(name);
    return processor.empty() ? std::nullopt : std::optional(CacheEntry{"MIOpen", processor});
  }
  if (!file.contents->has_gpu_code() && file.contents->problems.empty()) return std::nullopt;
  const std::string_view folder = base_name(parent_path(place.path));
  if (is_inductor_entry(folder, name)) return CacheEntry{"Inductor"};
  if (!file.contents->host && is_miopen_entry(folder, name)) return CacheEntry{"MIOpen"};
  if (name.starts_with("llvmcache-")) return CacheEntry{"comgr"};
  return triton_entry(place);
}

}  // namespace

void mark_cache_entries(Gatherer& gatherer) {
  std::vector<InventoryFile>& files = gatherer.inventory().files;
  for (FileId id = 0; id < files.size(); ++id) {
    // A database can be judged in no other way, even if it was named.
    const bool is_database = files[id].contents->other == OtherKind::Database;
    if (!files[id].named || is_database) files[id].cache = cache_entry(files[id], gatherer.place_of(id));
  }
}

}  // namespace gfxcheck
