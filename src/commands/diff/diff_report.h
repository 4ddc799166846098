#pragma once

#include <string>

#include "commands/diff/comparison.h"
#include "output/terminal.h"

namespace gfxcheck {

std::string diff_text(const DiffReport& report, const Style& style);
std::string diff_markdown(const DiffReport& report);
std::string diff_json(const DiffReport& report);

}  // namespace gfxcheck
