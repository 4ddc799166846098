// The shape of a text: its posts, and which of a post's lines are output, prose, source code or template fields.
#pragma once

#include <string>
#include <vector>

#include "triage/lines.h"

namespace gfxcheck::triage {

/// All that one person wrote in a thread.
struct Contribution {
  /// Empty where the thread doesn't tell.
  std::string author;
  size_t posts = 1;
  std::vector<Line> lines;
};

/// In the order of each person's first post, with each line's kind, field and block set. There is at least one.
std::vector<Contribution> read_structure(std::vector<Line> lines);

/// It starts as a logger's, a shell's or an exception's line does.
bool is_log_record(const Line& line);

}  // namespace gfxcheck::triage
