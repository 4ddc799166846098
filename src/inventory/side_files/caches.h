#pragma once

#include "inventory/gatherer.h"

namespace gfxcheck {

/// Sets `cache` for the files that are entries in a cache of compiled kernels. A code object that was named is not one.
void mark_cache_entries(Gatherer& gatherer);

}  // namespace gfxcheck
