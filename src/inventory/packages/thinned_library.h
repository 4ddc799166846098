// Most of a large HIP library is code for GPUs that nobody asked about, of which only the headers will be read. So as
// the library goes by in a stream, each bundle's table tells which stretches need not be put aside.
//
// That is a forecast, and no result rests on it: reading a stretch that was left out throws ReadAgainPlainly.
#pragma once

#include <string_view>

#include "container/read_plan.h"
#include "io/bytes.h"
#include "io/stream.h"

namespace gfxcheck {

/// Whether the readers can usually do without the other GPUs' code in a file that begins so.
bool can_be_thinned(std::string_view head, const ReadPlan& plan);

/// As `spool`, but without the code that the plan doesn't choose.
Bytes spool_thinned(Stream& library, const ReadPlan& plan);

}  // namespace gfxcheck
