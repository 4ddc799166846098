#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/shown_path.h"
#include "support/text.h"

namespace gfxcheck {

/// The message of a finding about files: "a.so (and 2 more files) has no code for gfx1030".
inline std::string headline_of(const std::vector<ShownPath>& paths, std::string_view wording) {
  const std::string more = paths.size() > 1 ? " (and " + counted(paths.size() - 1, "more file") + ")" : "";
  return fmt::format("{}{} {}", paths.front(), more, wording);
}

}  // namespace gfxcheck
