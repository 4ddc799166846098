// Which libamdhip64 is probed with, or gives the release.
#pragma once

#include <string>
#include <vector>

#include "commands/check/check.h"
#include "inventory/inventory.h"

namespace gfxcheck {

struct HipLibrary {
  /// Without a version if the file doesn't look like HIP, which only opening it can settle.
  RuntimeCopy copy;
  /// Set for the inputs' own copy.
  std::optional<FileId> file;
};

/// What `--hip-library` names; without it the installed copies, those with the soname that the inputs need first.
/// Throws ProbeError, which says why there is none.
std::vector<HipLibrary> hip_libraries(const CheckRequest& request, const Inventory& inventory);

/// The path by which another process can open one of the inventory's files; nothing inside an archive or a root.
std::optional<std::string> path_on_disk(const InventoryFile& file, const InputOptions& options);

/// Copies a bundled runtime and the libraries that it loads into `folder`, and returns the path of libamdhip64 there.
/// Throws InputError.
std::string unpack_runtime(const Inventory& inventory, FileId hip, const std::string& folder);

}  // namespace gfxcheck
