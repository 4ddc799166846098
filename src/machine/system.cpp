#include "machine/system.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>

#include "io/file.h"
#include "support/paths.h"
#include "support/text.h"

namespace gfxcheck {

Access System::access(const std::string& device) const {
  if (::access((root_ + device).c_str(), R_OK | W_OK) == 0) return Access::Granted;
  if (errno == EACCES) return Access::Denied;
  return errno == EPERM ? Access::Blocked : Access::Absent;
}

bool System::exists(const std::string& path) const { return ::access((root_ + path).c_str(), F_OK) == 0; }

bool System::is_folder(const std::string& path) const {
  struct stat status{};
  return stat((root_ + path).c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

std::string System::read(const std::string& path) const {
  constexpr uint64_t kLargest = 16U << 20U;
  // Most of what is asked for is absent, and a first exception costs more than all the rest of a short run.
  if (!exists(path)) return {};
  try {
    return std::string(trim(read_text_file(root_ + path, kLargest)));
  } catch (const InputError&) {
    return {};
  }
}

std::optional<std::vector<std::string>> System::list(const std::string& folder) const {
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir((root_ + folder).c_str()), closedir);
  if (!stream) return std::nullopt;
  std::vector<std::string> names;
  while (const dirent* entry = readdir(stream.get())) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  std::ranges::sort(names);
  return names;
}

std::string System::link_name(const std::string& path) const {
  std::array<char, PATH_MAX> target;
  const ssize_t length = readlink((root_ + path).c_str(), target.data(), target.size());
  return length <= 0 ? "" : std::string(base_name({target.data(), static_cast<size_t>(length)}));
}

}  // namespace gfxcheck
