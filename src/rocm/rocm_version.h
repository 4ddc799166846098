#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace gfxcheck {

/// A ROCm release without its patch level, which no load rule depends on.
struct RocmVersion {
  int major = 0;
  int minor = 0;

  friend auto operator<=>(const RocmVersion&, const RocmVersion&) = default;
};

/// Later than every release: "not yet", or "never dropped".
inline constexpr RocmVersion kNever{999, 0};

std::string to_string(RocmVersion version);

/// Reads the leading "6.2" of "6.2", "6.2.4" or "6.2.41134-65d174c3e".
std::optional<RocmVersion> parse_rocm_version(std::string_view text);

}  // namespace gfxcheck
