// When triage may offer HSA_OVERRIDE_GFX_VERSION. A wrong one loads code that then hangs the machine.
#pragma once

#include <optional>

#include "triage/facts.h"

namespace gfxcheck::triage {

/// For all GPUs, or for the card alone if it doesn't suit another. Nothing if it is useless or unsafe there.
std::optional<Fix> override_as(const Facts& facts, const Processor& posed_as);

/// The override in force, for the card alone, if it suits that and not another GPU.
std::optional<Fix> override_narrowed_to_card(const Facts& facts);

/// The best override that hasn't failed already.
std::optional<Fix> override_to_offer(const Facts& facts);

}  // namespace gfxcheck::triage
