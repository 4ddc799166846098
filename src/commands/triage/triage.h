#pragma once

#include <string>

#include "triage/ranking.h"

namespace gfxcheck {

struct TriageRequest {
  /// A file, or "-" for standard input.
  std::string report;
  /// The maintainer's own build, to check against the reporter's machine. May be empty.
  std::string artifact;
  bool with_steps = false;
};

/// Throws InputError if the report or the artifact can't be read.
triage::Ranking run_triage(const TriageRequest& request);

}  // namespace gfxcheck
