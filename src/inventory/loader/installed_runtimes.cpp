#include "inventory/loader/installed_runtimes.h"

#include <algorithm>
#include <functional>
#include <set>

#include "inventory/loader/search_path.h"
#include "support/paths.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr std::string_view kName = "libamdhip64";

std::optional<RocmVersion> release_in_prefix_name(std::string_view name) {
  if (!name.starts_with("rocm-") && !name.starts_with("core-")) return std::nullopt;
  return parse_rocm_version(name.substr(name.find('-') + 1));
}

/// /opt/rocm-X.Y, and from 7.12 /opt/rocm/core-X.Y. Newest first.
std::vector<std::string> versioned_prefixes(Tree& system) {
  std::vector<std::string> prefixes;
  for (const auto& [folder, start] : {std::pair{"/opt", "rocm-"}, std::pair{"/opt/rocm", "core-"}}) {
    for (const std::string& name : system.names_in(folder)) {
      if (name.starts_with(start)) prefixes.push_back(join_path(folder, name));
    }
  }
  std::ranges::sort(prefixes, std::greater{}, [](const std::string& prefix) {
    return std::pair(release_in_prefix_name(base_name(prefix)), prefix);
  });
  return prefixes;
}

std::vector<std::string> candidate_paths(const Environment& environment, Tree& system) {
  std::vector<std::string> paths;
  const auto add_folder = [&](const std::string& folder) {
    for (const std::string& name : system.names_in(folder)) {
      if (name.starts_with(kName) && !name.ends_with(".a")) paths.push_back(join_path(folder, name));
    }
  };
  const auto add_prefix = [&](const std::string& prefix) {
    for (const char* folder : {"lib", "lib64", "hip/lib"}) add_folder(join_path(prefix, folder));
  };
  if (const std::string prefix = variable(environment, "ROCM_PATH").value_or(""); !prefix.empty()) add_prefix(prefix);
  const SearchPath search = read_search_path(system, environment);
  for (const std::string& folder : search.library_path) add_folder(folder);
  for (auto at = search.cache.lower_bound(std::string(kName)); at != search.cache.end() && at->first.starts_with(kName);
       ++at) {
    paths.push_back(at->second);
  }
  for (const std::string& folder : search.default_folders) add_folder(folder);

  add_prefix("/opt/rocm");
  for (const std::string& prefix : versioned_prefixes(system)) add_prefix(prefix);
  return paths;
}

/// From the record of its wheel: torch-2.9.1+rocm7.11.0.dist-info, or rocm_sdk_core-7.11.0.dist-info.
std::optional<RocmVersion> release_of_wheel(Tree& tree, const std::string& package_folder) {
  std::string_view package = base_name(package_folder);
  if (package.starts_with('_')) package.remove_prefix(1);
  const std::string start = std::string(package) + "-";
  const std::string_view site = parent_path(package_folder);
  for (const std::string& name : tree.names_in(site.empty() ? "." : std::string(site))) {
    if (!name.starts_with(start) || !name.ends_with(".dist-info")) continue;
    constexpr std::string_view kLocal = "+rocm";
    if (const size_t at = name.find(kLocal); at != std::string::npos) {
      return parse_rocm_version(name.substr(at + kLocal.size()));
    }
    if (package.starts_with("rocm_sdk")) return parse_rocm_version(name.substr(start.size()));
  }
  return std::nullopt;
}

}  // namespace

std::optional<RocmVersion> release_beside(Tree& tree, const std::string& path) {
  const auto real = tree.resolve(path);
  if (!real) return std::nullopt;
  const std::string prefix(parent_path(parent_path(*real)));
  if (const auto file = tree.resolve_as(join_path(prefix, ".info/version"), NodeKind::File)) {
    if (const auto version = parse_rocm_version(trim(tree.small_file(*file)))) return version;
  }
  if (const auto version = release_in_prefix_name(base_name(prefix))) return version;
  return prefix.size() > 1 ? release_of_wheel(tree, prefix) : std::nullopt;
}

std::vector<RuntimeCopy> find_installed_runtimes(const Environment& environment, Tree& system) {
  const CollectRequest headers_only;
  Examiner examiner(headers_only);
  std::vector<RuntimeCopy> copies;
  std::set<std::pair<uint64_t, uint64_t>> seen;
  for (const std::string& path : candidate_paths(environment, system)) {
    const auto real = system.resolve_as(path, NodeKind::File);
    if (!real || !seen.insert(system.node(*real).identity).second) continue;
    const auto examined = system.examine(*real, examiner, false);
    if (!examined || !examined->contents.hip_runtime) continue;
    RuntimeCopy& copy = copies.emplace_back(*examined->contents.hip_runtime);
    copy.stated_release = release_beside(system, *real);
    // By the name that programs ask for, if it is there under that.
    const std::string by_soname = join_path(parent_path(path), copy.soname);
    copy.path = system.shown(!copy.soname.empty() && system.resolve(by_soname) == real ? by_soname : path);
  }
  return copies;
}

std::vector<RuntimeCopy> find_installed_runtimes(const Environment& environment) {
  return find_installed_runtimes(environment, *make_disk_tree());
}

}  // namespace gfxcheck
