// Pasted output of gfxcheck. Its advice and predictions name variables, targets and errors that the machine never had.
#pragma once

#include <vector>

#include "triage/lines.h"

namespace gfxcheck::triage {

/// Joins the lines that a terminal wrapped, takes out advice and predictions, and gives each finding its fixes.
std::vector<Line> without_own_advice(std::vector<Line> lines);

}  // namespace gfxcheck::triage
