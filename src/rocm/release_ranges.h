#pragma once

#include <string>
#include <vector>

namespace gfxcheck {

/// Names of releases in few words, each run of neighbours in the table by both its ends: "5.7, 6.1 to 6.4".
std::string release_ranges(const std::vector<std::string>& names);

}  // namespace gfxcheck
