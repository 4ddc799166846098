// A report has its findings for each GPU and release. People are told each cause once, with all that share it.
#pragma once

#include <vector>

#include "commands/check/scope.h"
#include "output/shown_finding.h"

namespace gfxcheck {

struct SharedCause {
  /// The first of the findings that it stands for.
  const Finding* finding = nullptr;
  /// Empty if it concerns no particular GPU.
  Results results;
  ShownFinding shown;
};

struct Telling {
  bool verbose = false;
  /// Each is read on its own, with no table of results above it and no input named.
  bool stands_alone = false;
  /// Of the line that names the GPUs and releases.
  const char* scope_label = "on";
};

/// Errors first, and the exempt last.
std::vector<SharedCause> shared_causes(const CheckReport& report, Telling telling);

/// The same for a page of text.
std::vector<ShownFinding> say_once(const CheckReport& report, Telling telling);

}  // namespace gfxcheck
