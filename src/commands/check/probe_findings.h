// What the runtime's answers mean beside the prediction. Pure functions.
#pragma once

#include <string>
#include <vector>

#include "probe/answer.h"
#include "rules/code/unit_rules.h"

namespace gfxcheck {

struct UnitAnswer {
  HipAnswer hip;
  /// Only a launch could show one of its faults, and no kernel is launched on a real GPU.
  bool lacks_launch = false;
};

/// An answer that says nothing about the code, such as running out of memory, is Unknown.
Verdict verdict_of(const HipAnswer& answer);

/// For an answer that is a failure.
Symptom symptom_of(Stage stage, const HipAnswer& answer);
/// The same for an answer to an image, whose stage its last call tells.
Symptom symptom_of(const HipAnswer& answer);

/// The faults of one unit that stand now that the runtime has answered: those predicted, with its word added and
/// without the doubts that it has settled, and a further one where it differs from them.
std::vector<Fault> faults_after_answer(const UnitContext& context, const LoadUnit& unit, const UnitAnswer& answer,
                                       std::vector<Fault> predicted);

/// The note for a unit that another library than HIP loads.
Fault not_probed_through_hip(const UnitContext& context, const LoadUnit& unit);

/// `not-checked`: "the probe could not start: " and why.
Finding probe_not_started(const std::string& why, std::vector<Fix> fixes);
/// The same, for a runtime that was tried.
Finding probe_not_started(const HipAnswer& start, const std::string& library, bool is_virtual);

Fix use_virtual_gpu();
Fix get_hip_library();
Fix lift_memory_limit();

Finding disagreement(std::string message);

}  // namespace gfxcheck
