#pragma once

#include <string>

#include "triage/ranking.h"

namespace gfxcheck {

/// Checks a build against the machine that a report describes. Throws InputError if the build can't be read.
triage::ArtifactVerdict check_artifact(const std::string& path, const triage::Facts& facts);

}  // namespace gfxcheck
