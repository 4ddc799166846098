// Which releases work on which GPUs.
#pragma once

#include <optional>
#include <string>

#include "findings/finding.h"
#include "machine/machine.h"
#include "rocm/release.h"

namespace gfxcheck {

/// `runtime-too-old` or `runtime-too-new`: an error if the release doesn't know the GPU, a warning if that is not
/// confirmed. It offers no override, since only a check of the files can tell whether one works.
std::optional<Finding> check_release_support(const TargetId& gpu, const Release& release);

/// The releases that know it, by both ends: "5.7 to 6.4". Empty if none does.
std::string releases_knowing(const Processor& processor);

size_t gpus_known(const Release& release, const Machine& machine);

/// Of AMD's releases: those with this HIP soname if there are any, of them those that know the most of the GPUs, and of
/// them the newest.
const Release& newest_suitable_release(const Machine& machine, std::optional<int> soname = std::nullopt);

}  // namespace gfxcheck
