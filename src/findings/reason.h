// Why something is wrong, as data. Two faults have one cause if they have the same reason and facts, whichever file,
// GPU or release they were found for. The sentence is made from that, and is never compared or taken apart.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "findings/code.h"

namespace gfxcheck {

/// Each rule defines its own as constants, beside the code that finds them. A reason is known by its address.
struct Reason {
  Code code = Code::NotChecked;
  /// What follows the file's path: "has no code for {gpu}". It may use {gpu}, {rocm}, and {0}, {1}... for the facts.
  std::string_view wording;
};

/// What was judged for. Either may be empty if the wording doesn't use it.
struct JudgedFor {
  std::string gpu;
  std::string rocm;
};

struct Cause {
  /// Null for a finding that is about no file, or whose message is a whole sentence.
  const Reason* reason = nullptr;
  std::vector<std::string> facts;

  friend bool operator==(const Cause&, const Cause&) = default;
  friend auto operator<=>(const Cause&, const Cause&) = default;
};

/// "has no code for gfx1030"
std::string wording_of(const Cause& cause, const JudgedFor& judged_for);

}  // namespace gfxcheck
