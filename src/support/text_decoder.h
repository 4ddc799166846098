#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gfxcheck {

/// Whether `start` opens with the byte order mark of UTF-16, as the files that PowerShell writes do.
bool is_utf16(std::string_view start);

/// A file's bytes as UTF-8, without a byte order mark. Nothing for UTF-16 that is damaged or cut short.
std::optional<std::string> decode_text(std::string_view bytes);

}  // namespace gfxcheck
