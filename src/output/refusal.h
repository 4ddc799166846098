#pragma once

#include <string>
#include <string_view>

#include "findings/finding.h"

namespace gfxcheck {

/// Why there is no answer, from the exception that is being handled.
Finding refusal_reason();

/// "gfxcheck: REASON\n"
std::string refusal_text(const Finding& reason);

/// The JSON of a command that could not run: its usual keys, empty, and the reason as a finding.
std::string refusal_json(std::string_view command, const Finding& reason);

}  // namespace gfxcheck
