#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace gfxcheck {

/// How many cores this process can keep busy: those that it may run on, unless its cgroup's quota allows fewer.
size_t usable_cores();

/// The quota of processor time as whole cores, rounded up; nothing if there is none. `root` stands for "/".
std::optional<size_t> cores_by_quota(const std::string& root);

}  // namespace gfxcheck
