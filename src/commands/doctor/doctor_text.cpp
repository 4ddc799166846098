#include <fmt/core.h>

#include <algorithm>

#include "commands/doctor/doctor_report.h"
#include "findings/catalogue.h"
#include "rocm/product.h"
#include "rocm/runtime_release.h"
#include "support/printable.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr size_t kSourcesShown = 8;

std::string row(std::string_view label, const std::vector<std::string>& lines, const Style& style) {
  std::string text;
  for (const std::string& line : lines) {
    text += fmt::format("{} {}\n", style.dim(fmt::format("{:10}", text.empty() ? label : "")), printable(line));
  }
  return text;
}

std::string_view access_words(Access access) {
  switch (access) {
    case Access::Granted: return "usable";
    case Access::Absent: return "missing";
    case Access::Denied: return "permission denied";
    case Access::Blocked: break;
  }
  return "blocked by a control group";
}

std::string host_rows(const Machine& machine, const Style& style) {
  if (!machine.host) return machine.wsl ? row("System", {"WSL"}, style) : "";
  const Host& host = *machine.host;
  std::string system = host.kernel.empty() ? "Linux" : "Linux " + host.kernel;
  if (machine.wsl) system += ", under WSL";
  if (host.container) system += ", in a container";
  const std::string driver = machine.wsl
                                 ? fmt::format("Windows's; /dev/dxg: {}", host.dxg ? "present" : "missing")
                                 : fmt::format("amdgpu is {}; /dev/kfd: {}",
                                               host.driver_loaded ? "loaded" : "not loaded", access_words(host.kfd));
  return row("System", {system}, style) + row("Driver", {driver}, style);
}

std::vector<std::string> rocm_lines(const Checkup& checkup) {
  using enum Checkup::ReleaseFrom;
  const char* why = checkup.release_from == Option ? "named with --rocm" : "installed";
  if (checkup.release_from == Gpus) why = "the newest that fits, as no installed one is known";
  std::vector<std::string> lines{
      fmt::format("{}, {}; its rules are {}", checkup.release.name, why, to_string(checkup.release.basis))};
  for (const RuntimeCopy& copy : checkup.machine.runtimes) {
    std::string version = version_label(copy);
    if (version.empty()) version = "release unknown";
    const bool first_of_several = checkup.machine.runtimes.size() > 1 && lines.size() == 1;
    lines.push_back(fmt::format("{} ({}{}{})", copy.path, version, copy.debian ? ", Debian's build" : "",
                                first_of_several ? ", loaded first" : ""));
  }
  return lines;
}

std::vector<std::string> variable_lines(const Machine& machine) {
  std::vector<std::string> lines;
  for (const auto& [name, value] : machine.environment) lines.push_back(to_string(Variable{name, value}));
  if (lines.empty()) {
    lines.emplace_back(machine.only_from_rocminfo() ? "unknown" : "none that bear on ROCm");
  }
  return lines;
}

std::string gpu_words(const VisibleGpu& gpu) {
  const TargetId& target = gpu.physical.target;
  const std::string_view name = gpu.physical.name.empty() ? product_series(target.processor) : gpu.physical.name;
  std::string words = name.empty() ? to_string(target) : fmt::format("{} ({})", name, to_string(target));
  if (gpu.reported != target) words += " as " + to_string(gpu.reported);
  words += fmt::format(", node {}", gpu.physical.node);
  if (!gpu.physical.pci_address.empty()) words += ", " + gpu.physical.pci_address;
  return words;
}

std::string why_hidden(const HiddenGpu& hidden, const Checkup& checkup) {
  using enum HiddenGpu::Reason;
  switch (hidden.reason) {
    case NoAccess: return "out of reach";
    case MalformedOverride: return "its override is malformed";
    case OverrideOfOtherMajor: return "its override names another generation";
    case OldDoorbell: return "too old for ROCm " + checkup.release.name;
    case RocrList: return "left out of " + checkup.visibility.rocr_list->setting.name;
    case HipList: return "left out of " + checkup.visibility.hip_list->setting.name;
    case UnknownProcessor: return "unknown to ROCm " + checkup.release.name;
    case RuntimeFails: break;
  }
  return "the runtime doesn't start";
}

std::string gpu_rows(const Checkup& checkup, const Style& style) {
  std::string text;
  size_t number = 0;
  for (const VisibleGpu& gpu : checkup.visibility.visible) {
    text += row(fmt::format("GPU {}", number++), {gpu_words(gpu)}, style);
  }
  std::vector<std::string> lines;
  lines.reserve(checkup.visibility.hidden.size());
  for (const HiddenGpu& hidden : checkup.visibility.hidden) {
    lines.push_back(fmt::format("{}: {}", gpu_words(hidden.gpu), why_hidden(hidden, checkup)));
  }
  text += row("Hidden", lines, style);
  return text.empty() ? row("GPU", {"none found"}, style) : text;
}

std::string machine_text(const Checkup& checkup, const Style& style) {
  const Machine& machine = checkup.machine;
  std::string text;
  if (machine.sources.size() == 1) text = row("Machine", machine.sources, style);
  if (machine.sources.size() > 1) {
    text = row("Machines",
               {fmt::format("{} alike: {}", machine.sources.size(), join_some(machine.sources, kSourcesShown))}, style);
  }
  text += host_rows(machine, style) + row("ROCm", rocm_lines(checkup), style) +
          row("Variables", variable_lines(machine), style) + gpu_rows(checkup, style);
  for (const Finding& finding : checkup.findings) text += "\n" + finding_text(finding, style);
  return text + "\n";
}

std::string summary(const std::vector<Checkup>& checkups, Verdict verdict) {
  size_t machines = 0;
  size_t with_verdict = 0;
  for (const Checkup& checkup : checkups) {
    const size_t count = std::max<size_t>(checkup.machine.sources.size(), 1);
    machines += count;
    if (verdict_of(checkup.findings) == verdict) with_verdict += count;
  }
  if (machines > 1) {
    const std::string share = fmt::format("{} of {} machines", with_verdict, machines);
    if (verdict == Verdict::Pass) return fmt::format("HIP can use the GPUs of {}.", share);
    return verdict == Verdict::Fail ? fmt::format("Errors on {}.", share) : share + " could not be fully checked.";
  }
  const size_t gpus = checkups.front().visibility.visible.size();
  if (verdict == Verdict::Unknown) return "The machine could not be fully checked.";
  if (gpus == 0) return "HIP finds no GPU.";
  return verdict == Verdict::Pass
             ? fmt::format("HIP can use {}.", counted(gpus, "GPU"))
             : fmt::format("HIP finds {}, but can't be relied on to run code there.", counted(gpus, "GPU"));
}

std::string pointer_to_explain(const std::vector<Checkup>& checkups) {
  const Finding* worst = nullptr;
  for (const Checkup& checkup : checkups) {
    for (const Finding& finding : checkup.findings) {
      if (finding.severity > (worst != nullptr ? worst->severity : Severity::Note)) worst = &finding;
    }
  }
  return worst != nullptr ? fmt::format("  More: gfxcheck explain {}", to_string(worst->code)) : "";
}

}  // namespace

std::string doctor_text(const std::vector<Checkup>& checkups, const Style& style) {
  constexpr std::string_view kVerdictWords[] = {"PASS", "UNKNOWN", "FAIL"};
  std::string text;
  for (const Checkup& checkup : checkups) text += machine_text(checkup, style);
  const Verdict verdict = verdict_of(checkups);
  return fmt::format("{}{}  {}{}\n", text, style.of(verdict, kVerdictWords[static_cast<size_t>(verdict)]),
                     summary(checkups, verdict), pointer_to_explain(checkups));
}

}  // namespace gfxcheck
