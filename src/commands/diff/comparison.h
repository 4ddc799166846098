// What a new build lost and gained, by the rules of `check`.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "commands/listing.h"
#include "rocm/release.h"
#include "verdict/result.h"

namespace gfxcheck {

struct DiffScope {
  /// Empty for all that either build has code for.
  std::vector<TargetId> gpus;
  /// Empty for all of AMD's.
  std::vector<Release> releases;
};

struct GpuChange {
  /// From PartLost on they fail.
  enum class Kind { Same, ReleasesGained, Gained, PartLost, ReleasesLost, Lost };

  TargetId gpu;
  Kind kind = Kind::Same;
  /// The releases under which each build loads as a whole, oldest first.
  std::vector<std::string> old_releases;
  std::vector<std::string> new_releases;
  /// Those under which the whole or some part loaded, and no longer does.
  std::vector<std::string> lost_releases;
};

struct TargetChange {
  TargetId target;
  uint64_t old_size = 0;
  uint64_t new_size = 0;
  /// As the file has them: usually mangled.
  std::vector<std::string> kernels_gone;
};

struct DiffReport {
  std::string old_path;
  std::string new_path;
  Verdict verdict = Verdict::Pass;
  /// Why the builds could not be compared.
  std::vector<Finding> findings;
  /// Why something no longer loads: each cause under the newest release that it affects.
  std::vector<Result> losses;
  std::vector<GpuChange> gpus;
  std::vector<TargetChange> targets;
  /// The old build's files with GPU code that the new one has nothing like.
  std::vector<std::string> files_gone;
  /// The path of the configuration that was used, or empty.
  std::string config;
};

/// Both must have been read in full, with all kernels. If either is damaged, nothing is compared.
DiffReport compare(const Listing& before, const Listing& after, const DiffScope& scope);

/// In the processor table's order; with `gpus`, only the targets that one of them runs.
std::vector<TargetChange> compare_targets(const Listing& before, const Listing& after,
                                          const std::vector<TargetId>& gpus);

}  // namespace gfxcheck
