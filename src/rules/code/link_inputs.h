// Toolchains and development packages hold GPU code that is there to be linked into programs, and that nothing loads:
// GCC's crt0.o, clang's libomptarget.devicertl.a, the leftovers of a build.
#pragma once

#include <vector>

#include "findings/fault.h"

namespace gfxcheck {

/// Takes such files out of `selected`, with a note. One that was named stays, as do all where no code is linked.
void leave_out_link_inputs(const Inventory& inventory, const Situation& situation, std::vector<bool>& selected,
                           std::vector<Fault>& faults);

}  // namespace gfxcheck
