#pragma once

#include "rules/code/library_context.h"

namespace gfxcheck {

inline constexpr Reason kKpackEntriesMissing{Code::KernelLibraryMissing,
                                             "has bundles that its kpack archive lacks for {gpu}"};

void check_kpack_archives(const LibraryContext& context);

}  // namespace gfxcheck
