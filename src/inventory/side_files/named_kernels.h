#pragma once

#include "inventory/gatherer.h"

namespace gfxcheck {

/// Fills in Inventory::named_kernels. It goes by the folders' listings, since other GPUs' files are often not read.
void list_named_kernels(Gatherer& gatherer);

}  // namespace gfxcheck
