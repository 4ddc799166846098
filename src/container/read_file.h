#pragma once

#include <string_view>

#include "container/file_contents.h"
#include "container/read_plan.h"
#include "io/bytes.h"

namespace gfxcheck {

/// How much of a file's beginning tells its format.
inline constexpr size_t kHeadSize = 1024;

/// Finds the GPU code in any file, by content. Damage comes back as problems, beside whatever could be read.
/// `name`, the file's own, matters only for Tensile's indexes, for a HIP runtime that doesn't show its version,
/// and for telling a ruined binary from other data.
FileContents read_file_contents(const Bytes& bytes, std::string_view name, ReadPlan plan);

}  // namespace gfxcheck
