#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "output/shown_finding.h"

namespace gfxcheck {

/// Gives paths from inside the input, where there is only one and the reader has just typed it.
class ShortPaths {
 public:
  /// The paths as they were named, or the root alone.
  explicit ShortPaths(const std::vector<std::string>& inputs);

  /// A path, or a sentence with paths in it.
  std::string of(std::string_view text) const;
  /// Leaves the fixes alone, where a path may be part of a command.
  void apply_to(ShownFinding& finding) const;

 private:
  /// Without a closing slash. Empty to leave all as it is.
  std::string input_;
};

}  // namespace gfxcheck
