#pragma once

#include <vector>

#include "findings/finding.h"
#include "probe/record.h"

namespace gfxcheck {

/// Why the dynamic loader came to a library and didn't open it, where the rules know: it is damaged, or it concerns
/// the GPU and asks for an executable stack.
std::vector<Finding> explain_refused_libraries(const Record& record);

}  // namespace gfxcheck
