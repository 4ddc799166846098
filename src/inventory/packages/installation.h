// Packages of one kind, as they would lie once installed side by side: a library finds its kernel files, or another
// library, in another package. Two are rivals if they could not be installed together, such as a wheel's builds for
// two releases of ROCm. Rivals don't see each other, so that one build's files can't make up for another's.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "inventory/packages/package.h"
#include "support/shown_path.h"

namespace gfxcheck {

struct NamedPackage {
  std::shared_ptr<const Package> package;
  ShownPath shown;
};

class Installation {
 public:
  /// Each has an id. Their order changes nothing but the indexes by which they are known.
  explicit Installation(std::vector<NamedPackage> packages);

  struct Entry {
    std::string_view path;
    const Member* member = nullptr;
    size_t package = 0;
  };

  const NamedPackage& package(size_t index) const { return packages_[index]; }
  bool has_rivals(size_t index) const { return group_sizes_[groups_[index]] > 1; }
  /// Whether `other` is another package and no rival.
  bool sees(size_t index, size_t other) const { return groups_[index] != groups_[other]; }
  /// The members of all packages, sorted by path, from `path` on. Empty if no package sees another.
  std::span<const Entry> from(std::string_view path) const;

 private:
  size_t group_of(size_t index);
  void make_rivals(size_t one, size_t other);
  void find_rivals_by_name();
  void find_rivals_by_path();

  std::vector<NamedPackage> packages_;
  std::vector<Entry> entries_;
  /// For each package, the one that stands for it and its rivals.
  std::vector<size_t> groups_;
  std::vector<size_t> group_sizes_;
};

}  // namespace gfxcheck
