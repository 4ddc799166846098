// From an inventory, machines and releases to a report. Reads and prints nothing.
#pragma once

#include <functional>
#include <vector>

#include "verdict/gpu_check.h"
#include "verdict/question.h"
#include "verdict/result.h"

namespace gfxcheck {

struct ProbeAnswers {
  ProbeResult result;
  /// The faults that stand now that the runtime has been asked.
  std::vector<Fault> faults;
};

/// A second opinion on one result, given before exemptions apply and faults are merged.
using Prober = std::function<ProbeAnswers(const GpuCase& which, const CodeVerdict& prediction)>;

CheckReport judge(const Inventory& inventory, const Question& question, const Prober& prober = {});

}  // namespace gfxcheck
