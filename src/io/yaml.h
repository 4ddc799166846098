#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "io/limits.h"

namespace gfxcheck {

/// Told of each scalar that is a key's value or a list's item, in file order. `keys` lead to it, the outermost first.
using YamlVisitor = std::function<void(std::span<const std::string> keys, std::string_view value)>;

/// Walks the first document of `text`. Throws InputError, for which `what` and `file_offset` are: "the metadata note".
void walk_yaml(std::string_view text, std::string_view what, uint64_t file_offset, const Limits& limits,
               const YamlVisitor& visit);

}  // namespace gfxcheck
