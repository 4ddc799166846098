// HSA_OVERRIDE_GFX_VERSION makes the runtime take a GPU for another processor. Nothing checks that the hardware can
// run that processor's code, and code of the wrong instruction set loads and then hangs the machine.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "rocm/processor.h"

namespace gfxcheck {

inline constexpr std::string_view kOverrideVariable = "HSA_OVERRIDE_GFX_VERSION";

enum class OverrideRisk { Safe, Risky, Harmful };

/// Nothing for text that the runtime rejects, which leaves it with no GPU at all.
std::optional<GfxVersion> parse_override(std::string_view value);

/// What comes of running `posed_as` code on `physical` hardware.
OverrideRisk override_risk(const Processor& physical, const Processor& posed_as);

/// The only processors that advice may tell `physical` to pose as, best first.
std::vector<const Processor*> override_candidates(const Processor& physical);

/// Why an override among the gfx11 processors is risky.
inline constexpr std::string_view kRiskyOverrideReason =
    "the gfx11 processors differ in register count and hardware workarounds, so it may crash, hang or compute wrong "
    "results";

}  // namespace gfxcheck
