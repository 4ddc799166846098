#pragma once

#include <string>

#include "output/terminal.h"
#include "triage/ranking.h"

namespace gfxcheck {

std::string triage_text(const triage::Ranking& ranking, const Style& style);
/// A reply that can be pasted into the issue.
std::string triage_markdown(const triage::Ranking& ranking);
std::string triage_json(const triage::Ranking& ranking);

}  // namespace gfxcheck
