#pragma once

#include <string>
#include <vector>

#include "commands/doctor/checkup.h"
#include "support/environment.h"

namespace gfxcheck {

struct DoctorRequest {
  /// As `--machine` takes them; none for this machine.
  std::vector<std::string> machines;
  /// A release's name; empty for each machine's own.
  std::string rocm;
  /// Masks names before any rule runs, so that no finding can repeat one.
  bool anonymous = false;
};

/// One checkup for each group of alike machines. Throws UsageError.
std::vector<Checkup> run_doctor(const DoctorRequest& request, const Environment& environment);

}  // namespace gfxcheck
