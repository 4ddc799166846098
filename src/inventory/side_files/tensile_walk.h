#pragma once

#include <string_view>

#include "inventory/gatherer.h"

namespace gfxcheck {

/// How the file with a processor's helper kernels begins.
inline constexpr std::string_view kHelperKernels = "Kernels.so-000-";

/// Reads the files that the library would open for this GPU. `folder` is `base`, or its subfolder for the GPU.
KernelSet walk_tensile_index(Gatherer& gatherer, const KernelLibrary& library, const Place& base, const Place& folder,
                             const TargetId& gpu);

}  // namespace gfxcheck
