// Archives, compressed files and disk images that we recognise but don't open.
#pragma once

#include <optional>
#include <string_view>

#include "io/input_error.h"

namespace gfxcheck {

/// How much of a file's beginning `unopened_format` looks at.
inline constexpr size_t kUnopenedHeadSize = 2048;

/// What it is, such as "a RAR archive".
std::optional<std::string_view> unopened_format(std::string_view head, std::string_view name);

InputError unopened(std::string_view what_it_is);

}  // namespace gfxcheck
