#pragma once

#include <string>
#include <vector>

#include "commands/doctor/checkup.h"
#include "output/terminal.h"

namespace gfxcheck {

std::string doctor_text(const std::vector<Checkup>& checkups, const Style& style);

/// The snapshot that machine/snapshot.h reads back.
std::string doctor_json(const std::vector<Checkup>& checkups);

}  // namespace gfxcheck
