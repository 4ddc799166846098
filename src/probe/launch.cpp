#include "probe/launch.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>

#include "probe/helpers.h"
#include "probe/virtual_machine.h"
#include "support/paths.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr const char* kSystemLoader = "/lib64/ld-linux-x86-64.so.2";

bool steers_rocm(std::string_view name) {
  constexpr std::string_view kPrefixes[] = {"AMD_", "CUDA_",   "DEBUG_CLR_", "DEBUG_HIP_", "GPU_", "HIP_",
                                            "HSA_", "HSAKMT_", "LOADER_",    "ROC_",       "ROCP", "ROCR_"};
  return std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

Environment child_environment(const ProbeSetup& setup, const ScratchFolder& scratch) {
  Environment environment = setup.environment;
  if (setup.virtual_machine) {
    std::erase_if(environment, [](const auto& entry) { return steers_rocm(entry.first); });
    environment.erase("LD_PRELOAD");
    environment.merge(virtual_driver_variables(*setup.virtual_machine, environment, scratch));
    environment.merge(virtual_variables(*setup.virtual_machine));
  }
  environment["TMPDIR"] = scratch.path();
  // Errors only, and to us.
  environment["AMD_LOG_LEVEL"] = environment["LOADER_ENABLE_LOGGING"] = "1";
  environment.erase("AMD_LOG_LEVEL_FILE");
  environment.erase("AMD_LOG_MASK");
  // The cache writes to the user's home, and with it comgr 3 has refused sound compressed bundles.
  environment["AMD_COMGR_CACHE"] = "0";
  return environment;
}

// The library's own folder, and its twin where a distribution was unpacked with /lib and /usr/lib apart.
std::vector<std::string> library_folders(const std::string& library) {
  std::vector<std::string> folders{std::string(parent_path(library))};
  if (const size_t at = folders[0].rfind("/usr/lib"); at != std::string::npos) {
    folders.push_back(std::string(folders[0]).erase(at, 4));
  }
  return folders;
}

// A runtime that was unpacked with its own C library works only under that library's loader.
std::optional<std::string> own_loader(const std::vector<std::string>& folders) {
  struct stat ours{};
  stat(kSystemLoader, &ours);
  for (const std::string& folder : folders) {
    std::string path = join_path(folder, base_name(kSystemLoader));
    struct stat theirs{};
    if (stat(path.c_str(), &theirs) == 0 && (theirs.st_dev != ours.st_dev || theirs.st_ino != ours.st_ino)) return path;
  }
  return std::nullopt;
}

}  // namespace

Launch hip_launch(const ProbeSetup& setup, const ScratchFolder& scratch) {
  Launch launch{.words = {probe_program_path(), setup.virtual_machine ? "virtual" : "real", setup.library},
                .environment = child_environment(setup, scratch),
                .descriptors = {{kLeaseDescriptor, scratch.lease()}}};
  std::vector<std::string> folders = library_folders(setup.library);
  const auto loader = own_loader(folders);
  if (loader) {
    launch.words.insert(launch.words.begin(), *loader);
  } else {
    folders.resize(1);
  }
  // HIP must meet the ROCr and comgr that it came with. A folder with a separator in its name can't be listed, and is
  // left to the library's own search path.
  std::erase_if(folders, [](const std::string& folder) { return folder.find_first_of(":;") != std::string::npos; });
  std::string& search_path = launch.environment["LD_LIBRARY_PATH"];
  if (!search_path.empty()) folders.push_back(search_path);
  search_path = join(folders, ":");
  return launch;
}

}  // namespace gfxcheck
