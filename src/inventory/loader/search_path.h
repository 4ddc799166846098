// Where the dynamic loader looks, besides what a file itself asks for.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "inventory/tree.h"
#include "support/environment.h"

namespace gfxcheck {

struct SearchPath {
  std::vector<std::string> library_path;
  /// ld.so.cache, from name to paths.
  std::multimap<std::string, std::string> cache;
  /// The built-in folders; and those of ld.so.conf if there is no cache, as in a root where ldconfig is yet to run.
  std::vector<std::string> default_folders;
};

SearchPath read_search_path(Tree& system, const Environment& environment);

/// From name to paths. Empty if the data is not a cache.
std::multimap<std::string, std::string> parse_loader_cache(std::string_view data);

}  // namespace gfxcheck
