#pragma once

#include <string>
#include <vector>

namespace gfxcheck {

/// Names of machines in few words, as Slurm writes them: "login1,mi250-[01-08,12]".
std::string host_list(const std::vector<std::string>& names);

/// "0-3,6"
std::string number_ranges(const std::vector<int>& numbers);

}  // namespace gfxcheck
