// Libraries that keep their kernels in other files, which are found as each library itself would find them.
#pragma once

#include <optional>
#include <string>

#include "inventory/gatherer.h"

namespace gfxcheck {

/// Adds to the inventory the kernel libraries and their files, and notes which other kernel files belong together.
void find_side_files(Gatherer& gatherer, Tree& system, const Environment& environment);

/// What each kind's own finder works with.
struct SideFileSearch {
  Gatherer& gatherer;
  /// Where a folder named by a variable is.
  Tree& system;
  const Environment& environment;

  KernelLibrary library_of(FileId owner, KernelLibrary::Kind kind) const;
  /// The first of `folders`, relative to the library, that exists; else the last, with `library.folder_found` false.
  Place locate(KernelLibrary& library, const std::string& variable_name, const std::vector<std::string>& folders) const;
  /// Reads the folder, and marks its files as those of the library that is added next.
  void claim_folder(const Place& folder, const KernelLibrary& library) const;
};

/// Empty if the file is not one of MIOpen's databases of compiled kernels.
std::string processor_of_miopen_database(std::string_view file_name);

void add_tensile_library(const SideFileSearch& search, FileId owner);
/// Folders of Tensile files whose library is not among the inputs.
void add_orphan_tensile_folders(const SideFileSearch& search);
void add_kpack_library(const SideFileSearch& search, FileId owner);

}  // namespace gfxcheck
