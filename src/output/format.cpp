#include "output/format.h"

#include <fmt/core.h>

#include <array>

#include "support/text.h"
#include "support/usage_error.h"

namespace gfxcheck {

std::string_view to_string(Format format) {
  constexpr std::array kNames{"text", "json", "markdown", "junit", "github"};
  return kNames.at(static_cast<size_t>(format));
}

Format parse_format(std::string_view name, std::span<const Format> allowed) {
  std::vector<std::string> names;
  for (const Format format : allowed) {
    if (lowercase(name) == to_string(format)) return format;
    names.emplace_back(to_string(format));
  }
  throw UsageError(fmt::format("this command has no format \"{}\". Formats: {}", name, join(names)));
}

}  // namespace gfxcheck
