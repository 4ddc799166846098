// Python packages load their own libraries, by paths that the dynamic loader doesn't know of.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inventory/tree.h"

namespace gfxcheck {

/// The site-packages folder that `path` is in, with a slash at its end.
std::optional<std::string> site_packages_of(const std::string& path);

/// Where the packages of a site-packages folder keep libraries, PyTorch's first.
std::vector<std::string> package_library_folders(Tree& tree, const std::string& site_packages);

bool is_torch_library(std::string_view file_name);

/// Whether the libraries in site-packages are loaded before this file is: `import torch` and AMD's wheels see to that.
bool gets_preloaded_libraries(const InventoryFile& file, const std::string& path);

/// If the file is Triton's own copy of a runtime, the folder of that package. Triton opens the copy by its path, and
/// only if no other is loaded.
std::optional<std::string> package_of_private_runtime(const InventoryFile& file);

}  // namespace gfxcheck
