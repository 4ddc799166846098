// With no GPU to judge for, the question turns round: which GPUs, and under which releases, do the files run on?
#pragma once

#include <vector>

#include "verdict/policy.h"
#include "verdict/result.h"

namespace gfxcheck {

/// The GPUs that some code of the inventory is meant for, in the table's order, each with the settings that it needs.
std::vector<TargetId> candidate_gpus(const Inventory& inventory);

struct Survey {
  std::vector<SurveyRow> rows;
  /// Errors if the files run on no GPU; else warnings of code that is there and would be refused.
  std::vector<Fault> faults;
};

/// Tries `named_releases`, or all of AMD's if there are none. The inventory must have been read in full.
Survey survey_gpus(const Inventory& inventory, const std::vector<ReleaseChoice>& named_releases, Exempter& exempter);

}  // namespace gfxcheck
