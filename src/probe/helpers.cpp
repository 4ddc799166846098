#include "probe/helpers.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <climits>

#include "probe/probe_error.h"
#include "support/paths.h"

namespace gfxcheck {
namespace {

// Relative to the program, so that an install can be moved. In a build tree they lie beside it.
std::string helper_path(std::string_view name) {
  std::array<char, PATH_MAX> program{};
  if (readlink("/proc/self/exe", program.data(), program.size() - 1) < 0) {
    throw ProbeError("cannot find gfxcheck's own folder: /proc is not mounted");
  }
  const std::string_view folder = parent_path(program.data());
  const std::string installed = normal_path(join_path(join_path(folder, GFXCHECK_HELPER_FOLDER), name));
  for (const std::string& path : {join_path(folder, name), installed}) {
    if (access(path.c_str(), F_OK) == 0) return path;
  }
  throw ProbeError(fmt::format("{} is missing: this install of gfxcheck is incomplete", installed));
}

}  // namespace

std::string probe_program_path() { return helper_path("gfxcheck-probe"); }
std::string virtual_driver_path() { return helper_path("gfxcheck-virtual-gpu.so"); }
std::string watcher_path() { return helper_path("gfxcheck-watcher.so"); }

}  // namespace gfxcheck
