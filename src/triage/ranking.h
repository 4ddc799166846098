// Triage's answer: from facts to ranked causes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "findings/finding.h"
#include "rocm/target_id.h"

namespace gfxcheck::triage {

struct Facts;

/// A line of the report, masked and cut to length.
struct Evidence {
  uint64_t line = 0;
  std::string text;
};

struct RankedCause {
  Code code = Code::NotChecked;
  std::string headline;
  /// The weightiest first.
  std::vector<std::string> reasons;
  std::vector<Evidence> evidence;
  std::vector<Fix> fixes;
  /// Tempting remedies that would do nothing, or harm.
  std::vector<std::string> not_fixes;
  /// A check of the artifact found it.
  bool confirmed = false;
  /// It is worth more than a mention, and only then has fixes. Such causes come first.
  bool in_full = false;
};

/// A command for the reporter to run.
struct NextCommand {
  std::string command;
  std::string purpose;
};

struct Ranking {
  /// Physical processors, the one that the reporter means to use first.
  std::vector<TargetId> gpus;
  /// As the text gives it: "5.4.0". Empty if it doesn't.
  std::string rocm;
  /// "Windows", "WSL", or empty.
  std::string system;
  /// The likeliest first. Empty if nothing in the text points to one.
  std::vector<RankedCause> causes;
  bool decided = false;
  std::optional<NextCommand> ask;
  /// How the text or the artifact was read, where that isn't plain.
  std::vector<std::string> notes;
  /// Each step from the text to the ranking.
  std::vector<std::string> steps;
};

/// What a check of the maintainer's own build says about the reporter's machine.
struct ArtifactVerdict {
  /// Errors that mean it will not load there.
  std::vector<Finding> failures;
  /// It was checked in full, and loads.
  bool loads = false;
  std::string note;
};

Ranking rank_causes(const Facts& facts, const ArtifactVerdict& artifact = {});

}  // namespace gfxcheck::triage
