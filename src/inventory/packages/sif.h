#pragma once

#include "inventory/packages/archive_entry.h"
#include "io/bytes.h"
#include "io/limits.h"

namespace gfxcheck {

/// Visits the files of the image's system. Its data partitions and data objects come as files named "sif-object-N".
/// Throws InputError.
void list_sif(const Bytes& image, const Limits& limits, const EntryVisitor& visit);

}  // namespace gfxcheck
