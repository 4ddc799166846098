// All that `doctor` says about one machine: the rules that `check` applies too, and risks that depend on no file.
#pragma once

#include <optional>
#include <vector>

#include "findings/finding.h"
#include "machine/machine.h"
#include "machine/visibility.h"
#include "rocm/release.h"

namespace gfxcheck {

struct Checkup {
  enum class ReleaseFrom { Option, Runtime, Gpus };

  Machine machine;
  Release release;
  ReleaseFrom release_from = ReleaseFrom::Option;
  Visibility visibility;
  /// Errors first.
  std::vector<Finding> findings;
};

/// Without `named`, the release is that of the machine's first runtime, or else the newest that suits its GPUs.
Checkup check_up(const Machine& machine, const std::optional<Release>& named);

Verdict verdict_of(const std::vector<Checkup>& checkups);

}  // namespace gfxcheck
