// What the machine, the build and the variables say about each cause.
#pragma once

#include <string>
#include <vector>

#include "triage/facts.h"

namespace gfxcheck::triage {

/// The strongest first.
enum class Bearing {
  /// With these facts the failure had to happen.
  Proves,
  /// It puts the cause before those that the message usually has.
  Suggests,
  /// It adds the cause after those, so that it has to be ruled out too.
  Allows,
  /// It puts the cause last.
  Weakens,
  Excludes,
};

struct Clue {
  Code code = Code::NotChecked;
  Bearing bearing = Bearing::Suggests;
  std::string reason;
  /// Its line may be null.
  Place place;
};

/// Of two with one bearing, the earlier counts for more.
std::vector<Clue> find_clues(const Facts& facts);

/// Whether the published builds of PyTorch, TensorFlow and ollama usually have code for it.
bool is_usually_built(std::string_view processor);

/// The GPU that stops all of HIP, if the machine has one beside a GPU that could work.
const ReportedGpu* gpu_that_stops_hip(const Facts& facts);

/// The *_VISIBLE_DEVICES that leaves no GPU, if the failure can come of that.
const ReportedVariable* filter_that_hides_all(const Facts& facts);

/// AMD's multi-arch wheels keep each GPU's kernels in a package of its own, and the text doesn't show it installed.
bool lacks_device_package(const Facts& facts);

}  // namespace gfxcheck::triage
