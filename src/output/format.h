#pragma once

#include <span>
#include <string_view>

namespace gfxcheck {

enum class Format { Text, Json, Markdown, Junit, Github };

std::string_view to_string(Format format);

/// Throws UsageError unless `name` is one of `allowed`.
Format parse_format(std::string_view name, std::span<const Format> allowed);

}  // namespace gfxcheck
