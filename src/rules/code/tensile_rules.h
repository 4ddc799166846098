#pragma once

#include "rules/code/library_context.h"

namespace gfxcheck {

/// One file of several is not there. The fact is the library's name.
inline constexpr Reason kSideFileMissing{Code::KernelLibraryMissing, "is missing, and {0} needs it on {gpu}"};
inline constexpr Reason kSideFileForOtherXnack{Code::KernelLibraryMissing,
                                               "is there only for the other xnack setting, and {0} needs it on {gpu}"};

void check_tensile_files(const LibraryContext& context);

}  // namespace gfxcheck
