#pragma once

#include <string>
#include <string_view>

namespace gfxcheck {

/// Makes text from an input safe to show: one line of valid UTF-8. Control characters, invalid bytes and the code
/// points that reorder text or break XML are written as `\x1b` or `\u202e`; so is the last character of a mark that
/// would begin a CI runner's command.
std::string printable(std::string_view text);

}  // namespace gfxcheck
