// What to tell the reporter: fixes that suit the message and the machine, and the command to ask for.
#pragma once

#include <optional>

#include "triage/facts.h"
#include "triage/ranking.h"

namespace gfxcheck::triage {

/// Sets the cause's fixes, and the remedies that it warns against.
void advise(RankedCause& cause, const Facts& facts);

/// Takes out an override or an upgrade that could do harm on a machine that only a text describes.
void drop_unsafe_fixes(RankedCause& cause, const Facts& facts);

/// Nothing if the report already holds all that could be asked for.
std::optional<NextCommand> next_command(const Facts& facts);

}  // namespace gfxcheck::triage
