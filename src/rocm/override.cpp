#include "rocm/override.h"

#include <algorithm>
#include <cstdio>
#include <string>

namespace gfxcheck {
namespace {

bool is_gfx11(const Processor& processor) { return gfx_version(processor).major == 11; }

}  // namespace

std::optional<GfxVersion> parse_override(std::string_view value) {
  GfxVersion version;
  char trailing = 0;
  // The driver library reads it with this conversion, so leading blanks and a plus sign pass.
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
  const int fields = std::sscanf(std::string(value).c_str(), "%u.%u.%u%c", &version.major, &version.minor,
                                 &version.stepping, &trailing);
  if (fields != 3 || version.major > 63 || version.minor > 255 || version.stepping > 255) return std::nullopt;
  return version;
}

OverrideRisk override_risk(const Processor& physical, const Processor& posed_as) {
  if (&physical == &posed_as || physical.safe_stand_in == posed_as.name) return OverrideRisk::Safe;
  // The gfx103x share one instruction set, and so do gfx900 and its APUs. Advice offers only the pairs above,
  // but a user who has set one of these has done no harm.
  if (physical.generic == "gfx10-3-generic" && posed_as.generic == physical.generic) return OverrideRisk::Safe;
  const bool posed_as_vega = posed_as.name == "gfx900" || posed_as.safe_stand_in == "gfx900";
  const bool is_vega = physical.name == "gfx900" || physical.name == "gfx909" || physical.safe_stand_in == "gfx900";
  if (posed_as_vega && is_vega) return OverrideRisk::Safe;
  return is_gfx11(physical) && is_gfx11(posed_as) ? OverrideRisk::Risky : OverrideRisk::Harmful;
}

std::vector<const Processor*> override_candidates(const Processor& physical) {
  if (!physical.safe_stand_in.empty()) return {find_processor(physical.safe_stand_in)};
  std::vector<const Processor*> candidates;
  for (const Processor& other : all_processors()) {
    const bool akin = is_gfx11(physical) && other.generic == physical.generic;
    if (akin && &other != &physical) candidates.push_back(&other);
  }
  const auto distance = [&](const Processor* other) {
    return (other->has(kMoreRegisters) != physical.has(kMoreRegisters) ? 2 : 0) +
           (other->family != physical.family ? 1 : 0) + (other->has(kSinceUnconfirmed) ? 4 : 0);
  };
  std::ranges::stable_sort(candidates, {}, distance);
  return candidates;
}

}  // namespace gfxcheck
