// What the rules for each kind of side file share.
#pragma once

#include <string>
#include <vector>

#include "rules/code/code_rules.h"

namespace gfxcheck {

/// One library with side files, judged for one GPU.
struct LibraryContext {
  const Inventory& inventory;
  /// Into Inventory::libraries.
  size_t index = 0;
  const Situation& situation;
  /// For each file, whether a program on this GPU would load it.
  std::vector<bool>& selected;
  CodeVerdict& verdict;

  const KernelLibrary& library() const { return inventory.libraries[index]; }
  /// "rocBLAS"
  std::string name() const;

  /// About the library, or its folder where the library itself is not among the files.
  Finding finding(const Reason& reason, std::vector<std::string> facts = {}, std::vector<Fix> fixes = {}) const;
  /// For a library that has nothing for the GPU. Says where it looked, and how to get the files.
  Finding gap_finding(const Reason& reason, std::vector<std::string> facts = {}) const;
  /// The `pip install` line, if the library is from one of AMD's wheels, whose kernels come in a package for each GPU.
  std::vector<Fix> device_package_fixes() const;

  void add(Finding finding) const;
  /// These are left out where files could not be listed, which is reported as such.
  void add_absence(Finding finding) const;
  void add_gap(Finding finding, std::vector<TargetId> covers = {}) const;
  void add_unread() const;
};

}  // namespace gfxcheck
