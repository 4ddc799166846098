// A container that is given two cores of a large machine still sees them all. It is held back by a quota instead: so
// many microseconds of processor time in each period, set on its cgroup or on any cgroup above it.
#include "support/cores.h"

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "support/paths.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

std::string read_kernel_file(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  std::array<char, 4096> text;
  const ssize_t count = read(file, text.data(), text.size());
  close(file);
  return {text.data(), static_cast<size_t>(std::max<ssize_t>(count, 0))};
}

/// Version 2 writes "QUOTA PERIOD" in one file, version 1 each in its own. No quota is "max" or "-1".
std::optional<size_t> quota_of_group(const std::string& folder, bool version_2) {
  const std::string text =
      version_2 ? read_kernel_file(folder + "/cpu.max")
                : read_kernel_file(folder + "/cpu.cfs_quota_us") + read_kernel_file(folder + "/cpu.cfs_period_us");
  const std::vector<std::string> words = split_list(text, " \n");
  if (words.size() != 2) return std::nullopt;
  const uint64_t quota = parse_unsigned(words[0]).value_or(0);
  const uint64_t period = parse_unsigned(words[1]).value_or(0);
  if (quota == 0 || period == 0) return std::nullopt;
  return (quota - 1) / period + 1;
}

}  // namespace

std::optional<size_t> cores_by_quota(const std::string& root) {
  std::optional<size_t> fewest;
  // Each line is "NUMBER:CONTROLLERS:GROUP", and version 2 names no controllers.
  for (const std::string& line : split_list(read_kernel_file(root + "/proc/self/cgroup"), "\n")) {
    const auto fields = split(line, ":");
    if (fields.size() < 3) continue;
    const bool version_2 = fields[1].empty();
    if (!version_2 && !has(split(fields[1], ","), "cpu")) continue;
    const std::string mount = root + (version_2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu");
    std::string_view group = std::string_view(line).substr(fields[0].size() + fields[1].size() + 2);
    for (; !group.empty(); group = group == "/" ? "" : parent_path(group)) {
      const auto cores = quota_of_group(mount + std::string(group), version_2);
      if (cores && (!fewest || *cores < *fewest)) fewest = cores;
    }
  }
  return fewest;
}

size_t usable_cores() {
  cpu_set_t allowed;
  const size_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  return cores <= 1 ? 1 : std::min(cores, cores_by_quota("").value_or(cores));
}

void move_to_another_core(std::thread& thread) {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(sched_getcpu(), &others);
  pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
  pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
}

}  // namespace gfxcheck
