#include "inventory/loader/python_packages.h"

#include <algorithm>

#include "rocm/known_libraries.h"
#include "support/paths.h"

namespace gfxcheck {

std::optional<std::string> site_packages_of(const std::string& path) {
  for (std::string_view folder = parent_path(path); folder.size() > 1; folder = parent_path(folder)) {
    if (base_name(folder) == "site-packages" || base_name(folder) == "dist-packages") return std::string(folder) + "/";
  }
  return std::nullopt;
}

std::vector<std::string> package_library_folders(Tree& tree, const std::string& site_packages) {
  std::vector<std::string> packages = tree.names_in(site_packages);
  std::ranges::stable_partition(packages, [](const std::string& name) { return name == "torch"; });
  std::vector<std::string> folders;
  for (const std::string& package : packages) {
    const std::string folder = site_packages + package + (package.ends_with(".libs") ? "" : "/lib");
    if (!tree.resolve_as(folder, NodeKind::Folder)) continue;
    folders.push_back(folder);
    for (const char* inner : {"/host-math/lib", "/rocm_sysdeps/lib", "/llvm/lib"}) {
      if (tree.resolve_as(folder + inner, NodeKind::Folder)) folders.push_back(folder + inner);
    }
  }
  return folders;
}

bool is_torch_library(std::string_view file_name) {
  const KnownLibrary* known = known_library(file_name);
  return known != nullptr && known->is_torch;
}

bool gets_preloaded_libraries(const InventoryFile& file, const std::string& path) {
  if (std::ranges::any_of(file.contents->host->needed, is_torch_library)) return true;
  const std::optional<std::string> site = site_packages_of(path);
  if (!site) return false;
  const std::string package = path.substr(site->size(), path.find('/', site->size()) - site->size());
  // AMD's are _rocm_sdk_core, _rocm_sdk_libraries_gfx110X_all and so on.
  return package == "torch" || package.starts_with("_rocm_sdk_");
}

std::optional<std::string> package_of_private_runtime(const InventoryFile& file) {
  if (!file.contents->is_runtime()) return std::nullopt;
  const std::string path = file.path.as_folders();
  const std::string_view folder = parent_path(path);
  for (const std::string_view inside : {"/backends/amd/lib", "/third_party/hip/lib", "/third_party/rocm/lib"}) {
    if (!folder.ends_with(inside)) continue;
    const std::string_view package = folder.substr(0, folder.size() - inside.size());
    if (base_name(package) == "triton") return std::string(package) + "/";
  }
  return std::nullopt;
}

}  // namespace gfxcheck
