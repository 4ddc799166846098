#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <thread>

namespace gfxcheck {

/// How many cores this process can keep busy: those that it may run on, unless its cgroup's quota allows fewer.
size_t usable_cores();

/// The quota of processor time as whole cores, rounded up; nothing if there is none. `root` stands for "/".
std::optional<size_t> cores_by_quota(const std::string& root);

/// Linux may queue a new thread behind the one that started it, and leave it there for milliseconds while other cores
/// idle. This moves it to one of those, and leaves it free to move again.
void move_to_another_core(std::thread& thread);

}  // namespace gfxcheck
