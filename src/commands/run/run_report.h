// The formats of `run`. Those for CI are `check`'s.
#pragma once

#include <string>

#include "commands/run/run.h"
#include "machine/privacy.h"
#include "output/terminal.h"

namespace gfxcheck {

std::string run_text(const RunReport& report, const Style& style);
std::string run_json(const RunReport& report);

/// The same report, safe to paste into a public issue.
RunReport anonymous(RunReport report, const Identity& identity);

}  // namespace gfxcheck
