#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "commands/supports/supports.h"

namespace gfxcheck {

/// Names what a finding is about as a reader would look for it: by package where there are packages to tell apart.
class LimitNames {
 public:
  LimitNames(const Inventory& inventory, bool is_root);

  /// One for each of the finding's files.
  std::vector<SupportLimit> limits_of(const Finding& finding, SupportStatus status) const;

  /// As SupportTable::packages.
  const std::vector<std::string>& packages() const { return packages_; }

 private:
  std::string package_of(const InventoryFile& file) const;
  const InventoryFile* file_near(const ShownPath& path) const;

  bool is_root_;
  std::map<std::string_view, const InventoryFile*> files_;
  std::vector<std::string> packages_;
};

}  // namespace gfxcheck
