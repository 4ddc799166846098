#include "commands/check/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "commands/check/probe.h"
#include "inventory/loader/installed_runtimes.h"
#include "machine/sources.h"
#include "rocm/names/gpu_name.h"
#include "support/ranges.h"
#include "support/text.h"
#include "support/usage_error.h"
#include "verdict/judge.h"
#include "verdict/program_environment.h"
#include "verdict/reading_plan.h"

namespace gfxcheck {
namespace {

std::vector<Machine> machines_for(const CheckRequest& request) {
  std::vector<Machine> machines = named_machines(request.gpus);
  if (!request.machine_paths.empty()) append(machines, read_machines(request.machine_paths, request.environment));
  append(machines, request.machines);
  if (!machines.empty()) return machines;

  Machine local = local_machine(request.environment);
  if (!has_amd_hardware(local)) return {};
  if (request.inputs.root.empty()) local.runtimes = find_installed_runtimes(request.environment);
  return {std::move(local)};
}

bool has_origin(const std::vector<Machine>& machines, Machine::Origin origin) {
  return std::ranges::any_of(machines, [&](const Machine& machine) { return machine.origin == origin; });
}

bool is_ci(const Environment& environment) {
  const std::string value = lowercase(variable(environment, "CI").value_or(""));
  return !value.empty() && value != "0" && value != "false";
}

void remark_on_ignored_variables(const Environment& environment, const Inventory& inventory, Question& question) {
  for (const char* name :
       {"ROCBLAS_TENSILE_LIBPATH", "HIPBLASLT_TENSILE_LIBPATH", "ROCSPARSELT_TENSILE_LIBPATH", "ROCM_KPACK_PATH"}) {
    if (inventory.libraries.empty() || !environment.contains(name)) continue;
    question.remarks.push_back(
        {.code = Code::NotChecked,
         .severity = Severity::Note,
         .message = fmt::format("{} is set, but this machine's variables apply only with --deps", name)});
  }
}

}  // namespace

std::vector<ReleaseChoice> parse_release_lists(const std::vector<std::string>& lists) {
  std::vector<ReleaseChoice> choices;
  for (const std::string& list : lists) {
    const std::vector<std::string> names = split_list(replace_all(lowercase(list), "rocm ", "rocm"), ",; \t\n");
    if (names.empty()) throw UsageError("--rocm needs a release, such as 6.4");
    for (const std::string& name : names) {
      const Release release = parse_release(name);
      if (std::ranges::any_of(choices,
                              [&](const ReleaseChoice& choice) { return choice.release.name == release.name; }))
        continue;
      choices.push_back({release, release.name, "as named", true});
    }
  }
  return choices;
}

std::vector<Machine> named_machines(const std::vector<std::string>& lists) {
  std::vector<Machine> machines;
  for (const std::string& list : lists) {
    for (NamedGpu& gpu : parse_gpu_list(list)) {
      if (std::ranges::any_of(machines, [&](const Machine& machine) { return machine.gpus[0].target == gpu.target; }))
        continue;
      machines.push_back({.gpus = {{.target = std::move(gpu.target), .name = std::move(gpu.product)}}});
    }
  }
  return machines;
}

PreparedCheck::PreparedCheck(const CheckRequest& request)
    : request_(request),
      question_{.machines = machines_for(request),
                .releases = parse_release_lists(request.releases),
                .policy = request.policy,
                .gpu_required = request.gpu_required || is_ci(request.environment),
                .inventory_for = [this](const TargetId& gpu) -> const Inventory& { return readings_.covering({gpu}); }},
      readings_([this](const std::vector<TargetId>& gpus) { return read(gpus); }) {
  inventory_ = &readings_.covering(targets_to_read_for(question_.machines));
  // The variables that count are known only now, and an override among them calls for other code.
  for (Machine& machine : question_.machines) {
    machine = as_programs_see_it(with_image_variables(std::move(machine), *inventory_), *inventory_);
  }
  inventory_ = &readings_.covering(targets_to_read_for(question_.machines));
  if (!uses_environment()) remark_on_ignored_variables(request.environment, *inventory_, question_);
}

Inventory PreparedCheck::read(const std::vector<TargetId>& gpus) const {
  const auto names_kernels = [](const Exemption& exemption) { return !exemption.kernels.empty(); };
  CollectRequest reading{.follow_references = true,
                         .follow_into_system = request_.follow_into_system.value_or(judges_this_machine()),
                         .keep_bytes = request_.probe.enabled};
  reading.plan = gpus.empty() ? ReadPlan{.depth = ReadPlan::Depth::Everything} : reading_plan_for(gpus);
  reading.plan.all_kernels = request_.probe.enabled || std::ranges::any_of(request_.policy.exemptions, names_kernels);
  reading.plan.host_symbols = reading.follow_into_system;
  if (uses_environment()) reading.environment = request_.environment;
  Inventory inventory = read_inputs(request_.inputs, reading);

  // A program in a root that has no GPU code of its own can only have been named for that of its libraries.
  const auto has_gpu_code = [](const InventoryFile& file) { return file.contents->has_gpu_code(); };
  const bool may_follow = !request_.inputs.root.empty() && !request_.inputs.paths.empty() &&
                          !request_.follow_into_system && !reading.follow_into_system;
  if (!may_follow || std::ranges::any_of(inventory.files, has_gpu_code)) return inventory;
  reading.follow_into_system = reading.plan.host_symbols = true;
  return read_inputs(request_.inputs, std::move(reading));
}

bool PreparedCheck::judges_this_machine() const { return has_origin(question_.machines, Machine::Origin::Local); }

bool PreparedCheck::uses_environment() const {
  return request_.follow_into_system.value_or(false) || judges_this_machine() || question_.machines.empty() ||
         has_origin(question_.machines, Machine::Origin::Topology);
}

CheckReport run_check(const CheckRequest& request) {
  if (request.probe.is_virtual && !request.probe.enabled) throw UsageError("--virtual goes with --probe");
  PreparedCheck check(request);
  const Prober prober = prepare_probe(request, check.inventory(), check.question());
  CheckReport report = judge(check.inventory(), check.question(), prober);
  report.inputs = request.inputs.root.empty() ? request.inputs.paths : std::vector{request.inputs.root};
  return report;
}

}  // namespace gfxcheck
