#include "verdict/program_environment.h"

#include "machine/variables.h"
#include "rules/code/offload_rules.h"

namespace gfxcheck {

Machine with_image_variables(Machine machine, const Inventory& inventory) {
  for (const auto& [name, value] : rocm_variables(inventory.image_environment)) machine.environment[name] = value;
  return machine;
}

Machine as_programs_see_it(Machine machine, const Inventory& inventory) {
  if (machine.environment.empty() || !loads_only_through_hsa(inventory)) return machine;
  for (const std::string_view name : {kHipListVariable, kCudaListVariable})
    machine.environment.erase(std::string(name));
  return machine;
}

}  // namespace gfxcheck
