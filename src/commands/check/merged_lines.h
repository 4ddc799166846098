// The lines under one finding, for many results at once. A line that all have is given once. So is one that differs
// only in naming its own GPU or release. Any other says whom it is for.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands/check/scope.h"

namespace gfxcheck {

/// Stand in a text for a result's own GPU and release. No path or symbol can hold them.
inline constexpr std::string_view kOwnGpu{"\0g", 2};
inline constexpr std::string_view kOwnRelease{"\0r", 2};

/// What a reader is to replace with the name of their GPU.
inline constexpr std::string_view kAnyGpu = "gfxNNNN";

std::string with_own_gpu_marked(std::string_view text, const Result& result);
std::string with_own_release_marked(std::string_view text, const Result& result);

struct ResultLines {
  const Result* result = nullptr;
  std::vector<Detail> lines;
};

/// With `verbose`, lines are merged only if they are the very same, and none is left out.
std::vector<Detail> merged_lines(const std::vector<ResultLines>& members, const Scopes& scopes, bool verbose);

}  // namespace gfxcheck
