// The answer to a check, from which every output format is made.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "findings/finding.h"
#include "machine/visibility.h"
#include "verdict/release_choice.h"

namespace gfxcheck {

/// The runtime's own word.
struct ProbeResult {
  bool is_virtual = false;
  Verdict verdict = Verdict::Unknown;
  /// Of the first unit that failed.
  std::optional<Symptom> symptom;
  std::string library;
  size_t units = 0;
  size_t units_failed = 0;
  /// The lines of the runtime's log that bear on that failure.
  std::vector<std::string> log;
};

/// For one GPU under one release.
struct Result {
  VisibleGpu gpu;
  /// An index into CheckReport::machines.
  size_t machine = 0;
  ReleaseChoice rocm;
  Verdict verdict = Verdict::Pass;
  std::vector<Finding> findings;
  /// The files with GPU code that a program on this GPU would load.
  std::vector<ShownPath> files;
  std::optional<ProbeResult> probe;

  /// The physical processor, with the features that don't have their usual setting.
  std::string gpu_name() const;
};

/// A GPU that the files run on, when none was asked about.
struct SurveyRow {
  TargetId gpu;
  /// All that the files load under, oldest first.
  std::vector<std::string> releases;
};

struct CheckReport {
  Verdict verdict = Verdict::Pass;
  /// Those that concern no particular GPU.
  std::vector<Finding> findings;
  /// The root, or else the paths that were named.
  std::vector<std::string> inputs;
  std::vector<Machine> machines;
  std::vector<Result> results;
  /// Set if no GPU was found and none named.
  std::optional<std::vector<SurveyRow>> survey;
  /// Every file with GPU code that was read.
  std::vector<ShownPath> files;
  /// ROCm libraries that the files need and that were not checked.
  std::vector<std::string> unchecked_libraries;
  /// Indexes into the policy's exemptions. Whether that is worth a warning depends on what the question left out.
  std::vector<size_t> unused_exemptions;
  /// Whether warnings count as failures.
  bool warnings_fail = false;
};

/// A finding's verdict under the report's policy.
Verdict verdict_in(const CheckReport& report, const Finding& finding);

/// Sets every verdict from the findings. A result is no better than the findings that concern all GPUs.
void settle_verdicts(CheckReport& report);

}  // namespace gfxcheck
