#include "commands/doctor/checkup.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "findings/fixes.h"
#include "rocm/runtime_release.h"
#include "rules/machine/machine_rules.h"
#include "rules/machine/release_support.h"
#include "support/paths.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

std::optional<Finding> doubt_about_runtime(const RuntimeCopy& copy, const RuntimeRelease& found) {
  const std::string doubt = doubt_about(found);
  if (doubt.empty()) return std::nullopt;
  return Finding{.code = Code::NotChecked,
                 .severity = Severity::Note,
                 .message = fmt::format("{} is HIP {}; {}", copy.path, to_string(*copy.version), doubt)};
}

std::optional<Finding> unusable_runtime(const Machine& machine) {
  if (machine.runtimes.empty()) {
    // Only a look at the machine itself would have found one.
    if (!machine.host || machine.gpus.empty()) return std::nullopt;
    return Finding{
        .code = Code::HostLibraryMissing,
        .severity = Severity::Warning,
        .message = "no HIP runtime (libamdhip64) is installed, so only programs that bring their own will run",
        .fixes = {{Action::Install, "install ROCm, or add its lib folder to LD_LIBRARY_PATH"}}};
  }
  const RuntimeCopy& first = machine.runtimes.front();
  return Finding{.code = Code::NotChecked,
                 .message = first.version ? fmt::format("{} is of ROCm {}, older than any that gfxcheck knows",
                                                        first.path, to_string(*first.version))
                                          : fmt::format("{} doesn't tell its release", first.path),
                 .fixes = {{Action::Describe, "name the release with --rocm"}}};
}

// Copies that are merely installed side by side do no harm.
bool is_on_search_path(const RuntimeCopy& copy, const Environment& environment) {
  const std::string_view folder = parent_path(copy.path);
  if (folder.starts_with("/usr/lib") || folder.starts_with("/lib") || folder == "/usr/local/lib") return true;
  const auto folders = split_list(variable(environment, "LD_LIBRARY_PATH").value_or(""), ":");
  return std::ranges::any_of(folders, [&](const std::string& entry) { return normal_path(entry) == folder; });
}

std::optional<Finding> mixed_runtimes(const Machine& machine) {
  Finding finding{.code = Code::MixedRuntime, .severity = Severity::Warning};
  std::vector<std::string> versions;
  for (const RuntimeCopy& copy : machine.runtimes) {
    const bool is_first = &copy == machine.runtimes.data();
    if (!copy.version || !(is_first || is_on_search_path(copy, machine.environment))) continue;
    const auto found = release_of_runtime(copy);
    const std::string version = to_string(found ? found->release.version : *copy.version);
    add_unique(versions, version);
    finding.details.push_back({is_first ? "loaded" : "also", fmt::format("{} ({})", copy.path, version)});
  }
  if (versions.size() < 2) return std::nullopt;
  finding.message =
      fmt::format("the library search path has ROCm {}, which can meet in one process", join(versions, " and "));
  finding.fixes = {{Action::Environment, "keep one release on LD_LIBRARY_PATH and in the system's library folders"}};
  return finding;
}

std::optional<Finding> integrated_beside_discrete(const std::vector<VisibleGpu>& visible, const Release& release) {
  const auto is_integrated = [](const VisibleGpu& gpu) {
    return gpu.physical.target.info() != nullptr && gpu.physical.target.info()->has(kIntegrated);
  };
  std::vector<VisibleGpu> discrete = visible;
  std::erase_if(discrete, is_integrated);
  // One that poses as the card beside it takes the same code.
  const VisibleGpu* integrated = find_where(visible, [&](const VisibleGpu& gpu) {
    const auto same = [&](const VisibleGpu& card) { return card.reported.processor == gpu.reported.processor; };
    return is_integrated(gpu) && std::ranges::none_of(discrete, same);
  });
  if (integrated == nullptr || discrete.empty()) return std::nullopt;

  const std::string& name = integrated->reported.processor;
  const bool breaks_cards =
      release.mixed_gpus == MixedGpus::BreakAll || !std::ranges::is_partitioned(visible, std::not_fn(is_integrated));
  return Finding{
      .code = Code::MixedGpus,
      .severity = Severity::Warning,
      .message = fmt::format("the integrated {} is visible beside the {}", integrated->physical.target.processor,
                             discrete.front().physical.target.processor),
      .details = {{"effect", breaks_cards ? fmt::format("a library without {} code fails on the discrete GPU too", name)
                                          : fmt::format("a program that uses every GPU fails without {} code", name)}},
      .fixes = {hide_gpus_fix("it", hip_list_for(discrete))}};
}

std::optional<Finding> missing_atomics(const std::vector<VisibleGpu>& visible) {
  constexpr int kIllegalState = 401;
  std::vector<std::string> gpus;
  for (size_t index = 0; index < visible.size(); ++index) {
    const Gpu& gpu = visible[index].physical;
    if (gpu.pcie_atomics == false) gpus.push_back(fmt::format("GPU {} ({})", index, gpu.target.processor));
  }
  if (gpus.empty()) return std::nullopt;
  return Finding{
      .code = Code::PcieAtomics,
      .severity = Severity::Warning,
      .message = fmt::format("the link to {} lacks PCIe atomics, which kernels with printf, malloc or assert need",
                             join_some(gpus, 4)),
      .symptom = symptom_of(Stage::Launch, kIllegalState),
      .fixes = pcie_atomics_fixes()};
}

std::optional<Finding> ignored_opencl_list(const Checkup& checkup) {
  const auto setting = find_variable(checkup.machine.environment, kOpenclListVariable);
  const Visibility& visibility = checkup.visibility;
  if (!setting || visibility.visible.size() < 2 || visibility.rocr_list || visibility.hip_list) return std::nullopt;
  return Finding{.code = Code::MixedGpus,
                 .severity = Severity::Note,
                 .message = fmt::format("{} hides nothing from HIP; only OpenCL reads it", to_string(*setting)),
                 .fixes = {{Action::Environment, fmt::format("use {} instead", kHipListVariable)}}};
}

}  // namespace

Checkup check_up(const Machine& machine, const std::optional<Release>& named) {
  using enum Checkup::ReleaseFrom;
  const auto installed =
      named || machine.runtimes.empty() ? std::nullopt : release_of_runtime(machine.runtimes.front());
  const auto given = installed ? installed->release : named;
  Checkup checkup{.machine = machine, .release = given ? *given : newest_suitable_release(machine)};
  if (!named) checkup.release_from = installed ? Runtime : Gpus;
  const Release& release = checkup.release;
  checkup.visibility = visibility_of(machine, release);
  const std::vector<VisibleGpu>& visible = checkup.visibility.visible;

  std::vector<Finding> findings = check_machine(machine, release);
  for (const VisibleGpu& gpu : visible) append(findings, check_visible_gpu(machine, gpu, release));
  for (const auto& finding :
       {given ? std::nullopt : unusable_runtime(machine),
        installed ? doubt_about_runtime(machine.runtimes.front(), *installed) : std::nullopt, mixed_runtimes(machine),
        integrated_beside_discrete(visible, release), missing_atomics(visible), ignored_opencl_list(checkup)}) {
    if (finding) findings.push_back(*finding);
  }
  checkup.findings = distinct_by_severity(findings);
  return checkup;
}

Verdict verdict_of(const std::vector<Checkup>& checkups) {
  Verdict verdict = Verdict::Pass;
  for (const Checkup& checkup : checkups) verdict = std::max(verdict, verdict_of(checkup.findings));
  return verdict;
}

}  // namespace gfxcheck
