// The files that the probe and `run` need besides the program. Each throws ProbeError if its file is missing.
#pragma once

#include <string>

namespace gfxcheck {

std::string probe_program_path();
std::string virtual_driver_path();
std::string watcher_path();

}  // namespace gfxcheck
