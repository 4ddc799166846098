#pragma once

#include <cstddef>
#include <cstdint>

namespace gfxcheck {

/// Each of xz's threads holds a whole block. Past this much memory fewer of them work, so they are never further ahead.
inline constexpr uint64_t kMostInflatedAhead = uint64_t{384} << 20U;

/// As many as that keeps busy with blocks of the usual 24 MiB.
inline constexpr size_t kMostXzThreads = 8;

}  // namespace gfxcheck
