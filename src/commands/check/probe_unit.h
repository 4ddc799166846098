// Puts one load unit to the runtime as the application would.
#pragma once

#include <optional>

#include "commands/check/probe_findings.h"
#include "commands/inputs.h"
#include "probe/session.h"
#include "rules/code/unit_rules.h"

namespace gfxcheck {

struct ProbedDevice {
  ProbeSession& session;
  /// In HIP's order.
  int index = 0;
  bool is_virtual = false;
};

/// The first answer that is not a success; nothing if the unit holds nothing that a program on this GPU would load.
std::optional<UnitAnswer> probe_unit(const ProbedDevice& device, const UnitContext& context, const LoadUnit& unit,
                                     const InputOptions& options);

}  // namespace gfxcheck
