#pragma once

#include <functional>
#include <string_view>

namespace gfxcheck {

/// Takes output piece by piece, so that a large answer is never held whole. Throws InputError if it can't be written.
using Sink = std::function<void(std::string_view)>;

}  // namespace gfxcheck
