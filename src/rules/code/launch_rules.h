// A code object can load, and the program still fail to start its kernels.
#pragma once

#include "rules/code/unit/unit_check.h"

namespace gfxcheck {

/// For a selected object whose contents were read, and which the loader's own checks accept.
void check_launch(UnitCheck& check, const CodeObject& object);

/// For a kpack entry, whose host is another file: whether the object that is selected has what the host registers.
void check_registered_names(const UnitContext& context, const LoadUnit& entry, const ExpectedNames& expected,
                            std::vector<Fault>& faults);

}  // namespace gfxcheck
