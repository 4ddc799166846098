#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace gfxcheck {

/// An order for tasks on so many bytes, in which none that takes long is left until the other threads have nothing to
/// do. All but the few largest keep their own order, in which an archive gives them more cheaply.
std::vector<size_t> largest_first(const std::vector<uint64_t>& sizes);

}  // namespace gfxcheck
