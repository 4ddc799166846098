#pragma once

#include <vector>

#include "container/file_contents.h"
#include "container/read_plan.h"
#include "io/bytes.h"

namespace gfxcheck {

/// Searches `ranges` of `file` for code objects, bundles, TVM modules and whole host files at any alignment. Magic
/// bytes that begin nothing valid are just data; a valid header whose object is cut short is a problem. `loader` is
/// what loads the bare code objects; for SYCL, the bundles too.
void read_embedded(const Bytes& file, const std::vector<Bytes>& ranges, const ReadPlan& plan, FileContents& contents,
                   Loader loader = Loader::Hip);

}  // namespace gfxcheck
