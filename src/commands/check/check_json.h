#pragma once

#include "output/json.h"
#include "verdict/result.h"

namespace gfxcheck {

/// The keys of `check`, for a command to add its own to.
Json check_document(const CheckReport& report);

}  // namespace gfxcheck
