// What is wrong with a machine, whatever the file.
#pragma once

#include <vector>

#include "findings/finding.h"
#include "machine/machine.h"
#include "machine/visibility.h"
#include "rocm/release.h"

namespace gfxcheck {

/// Findings that concern no one visible GPU: no driver or permission, a malformed override, every GPU hidden. With no
/// visible GPU there is an error among them that says why. A GPU that is skipped while others stay visible gets a
/// warning or a note.
std::vector<Finding> check_machine(const Machine& machine, const Release& release);

/// Findings about one visible GPU itself: an override that its hardware can't run (an error) or a risky one, and doubt
/// about whether the release knows it or the driver grants xnack.
std::vector<Finding> check_visible_gpu(const Machine& machine, const VisibleGpu& gpu, const Release& release);

/// Errors first, and each cause once, however many alike GPUs share it.
std::vector<Finding> distinct_by_severity(const std::vector<Finding>& findings);

}  // namespace gfxcheck
