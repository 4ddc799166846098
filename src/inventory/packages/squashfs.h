#pragma once

#include "inventory/packages/archive_entry.h"
#include "io/bytes.h"
#include "io/limits.h"

namespace gfxcheck {

/// Visits every entry. A file's content is inflated only where it is read, and may be kept. Throws InputError.
void list_squashfs(const Bytes& image, const Limits& limits, const EntryVisitor& visit);

}  // namespace gfxcheck
