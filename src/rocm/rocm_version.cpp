#include "rocm/rocm_version.h"

#include <fmt/core.h>

#include "support/text.h"

namespace gfxcheck {

std::string to_string(RocmVersion version) { return fmt::format("{}.{}", version.major, version.minor); }

std::optional<RocmVersion> parse_rocm_version(std::string_view text) {
  const auto parts = split(text.substr(0, text.find_first_not_of("0123456789.")), ".");
  if (parts.size() < 2) return std::nullopt;
  const auto major = parse_unsigned(parts[0]);
  const auto minor = parse_unsigned(parts[1]);
  if (!major || !minor || *major > 99 || *minor > 99) return std::nullopt;
  return RocmVersion{static_cast<int>(*major), static_cast<int>(*minor)};
}

}  // namespace gfxcheck
