#include "commands/doctor/doctor.h"

#include "inventory/loader/installed_runtimes.h"
#include "machine/privacy.h"
#include "machine/sources.h"

namespace gfxcheck {
namespace {

std::vector<Machine> machines_for(const DoctorRequest& request, const Environment& environment) {
  if (!request.machines.empty()) return read_machines(request.machines, environment);
  Machine machine = local_machine(environment);
  machine.runtimes = find_installed_runtimes(environment);
  return {machine};
}

}  // namespace

std::vector<Checkup> run_doctor(const DoctorRequest& request, const Environment& environment) {
  const auto release = request.rocm.empty() ? std::nullopt : std::optional(parse_release(request.rocm));
  const Identity identity = request.anonymous ? local_identity(environment) : Identity{};
  std::vector<Checkup> checkups;
  for (const Machine& machine : machines_for(request, environment)) {
    checkups.push_back(check_up(request.anonymous ? anonymous(machine, identity) : machine, release));
  }
  return checkups;
}

}  // namespace gfxcheck
