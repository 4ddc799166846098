#include "commands/run/refused_libraries.h"

#include <algorithm>
#include <filesystem>

#include "commands/inputs.h"
#include "rocm/rocm_library.h"
#include "rules/code/host_rules.h"
#include "support/ranges.h"
#include "verdict/merge.h"

namespace gfxcheck {
namespace {

bool concerns_the_gpu(const InventoryFile& library) {
  return library.contents->has_gpu_code() || is_rocm_library(library.path.name()) ||
         std::ranges::any_of(library.contents->host->needed, is_rocm_library);
}

}  // namespace

std::vector<Finding> explain_refused_libraries(const Record& record) {
  std::vector<std::string> paths;
  for (const WatchedProcess& process : record.processes) {
    for (const std::string& path : process.refused) {
      // A folder would be read whole, and its libraries blamed.
      std::error_code ignored;
      if (std::filesystem::is_regular_file(path, ignored)) add_unique(paths, path);
    }
  }
  if (paths.empty()) return {};
  const Inventory inventory = read_inputs({.paths = paths}, {});

  std::vector<Fault> faults = check_executable_stacks(inventory);
  std::erase_if(faults, [&](const Fault& fault) { return !concerns_the_gpu(inventory.files[*fault.file]); });
  for (FileId file = 0; file < inventory.files.size(); ++file) {
    // The loader doesn't look at the GPU code, so damage to that is not why.
    if (!inventory.files[file].contents->host) add_problems(inventory, file, faults);
  }
  std::erase_if(faults, [](const Fault& fault) {
    return fault.finding.code != Code::CorruptInput && fault.finding.code != Code::HostLibraryMissing;
  });
  for (Fault& fault : faults) {
    fault.finding.severity = Severity::Error;
    fault.finding.symptom = {
        .stage = Stage::Init, .text = "the dynamic loader found it, and could not open it", .seen = true};
  }
  return merge_faults(faults, inventory, nullptr);
}

}  // namespace gfxcheck
