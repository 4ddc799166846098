#pragma once

#include <string>

#include "output/terminal.h"
#include "verdict/result.h"

namespace gfxcheck {

/// A row for each kind of GPU and each outcome, however many cards, machines and releases share it.
std::string results_table(const CheckReport& report, const Style& style);

}  // namespace gfxcheck
