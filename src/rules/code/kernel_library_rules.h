#pragma once

#include "rules/code/library_context.h"

namespace gfxcheck {

inline constexpr Reason kNoAotritonKernels{Code::KernelLibraryMissing, "has no AOTriton kernels for {gpu}"};

/// Checks that the library has its side files for the GPU, and selects those that it would load.
void check_kernel_library(const LibraryContext& context);

}  // namespace gfxcheck
