// Which of a machine's variables count depends on the inputs too.
#pragma once

#include "inventory/inventory.h"
#include "machine/machine.h"

namespace gfxcheck {

/// An image's own variables apply on whatever machine it is run.
Machine with_image_variables(Machine machine, const Inventory& inventory);

/// Without the variables that the inputs' loader doesn't read.
Machine as_programs_see_it(Machine machine, const Inventory& inventory);

}  // namespace gfxcheck
