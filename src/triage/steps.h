#pragma once

#include <string>
#include <vector>

#include "triage/clues.h"

namespace gfxcheck::triage {

/// How a ranking came about, for `--why`.
std::vector<std::string> steps_of(const Facts& facts, const std::vector<Clue>& clues,
                                  const std::vector<Code>& candidates, bool decided);

}  // namespace gfxcheck::triage
