// A report cut up by file, GPU and release, for the formats that show it so.
#pragma once

#include <functional>
#include <vector>

#include "verdict/result.h"

namespace gfxcheck {

struct CheckCase {
  /// Ordered so that the greater is the one to show.
  enum class State { Pass, Warning, Exempt, Unknown, Fail };

  /// Null for what concerns no particular GPU.
  const Result* result = nullptr;
  /// Empty for what concerns no particular file.
  ShownPath path;
  std::vector<const Finding*> findings;
  State state = State::Pass;
};

CheckCase::State state_of(const CheckReport& report, const Finding& finding);

/// Gives the cases of one result at a time, after those of none. Every finding is in some case, so the worst case is
/// as bad as the report.
void for_each_case_set(const CheckReport& report, const std::function<void(const std::vector<CheckCase>&)>& take);

}  // namespace gfxcheck
