#include "rules/machine/access_rules.h"

#include <fmt/core.h>

#include <algorithm>

#include "findings/fixes.h"
#include "machine/sources.h"
#include "rocm/product.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr const char* kWslDriverAdvice =
    "use WSL 2 (wsl --set-version NAME 2) and AMD's Windows driver with WSL support";

Finding no_access(std::string message, std::vector<Fix> fixes, Severity severity = Severity::Error) {
  return {.code = Code::NoDeviceAccess, .severity = severity, .message = std::move(message), .fixes = std::move(fixes)};
}

std::vector<Fix> ask_for_gpu_fixes(const Host& host) {
  if (host.container)
    return {pass_devices_fix(), {Action::Container, "in Kubernetes, request the resource amd.com/gpu"}};
  return {{Action::Permission, "ask for a GPU: srun --gpus=1 under Slurm, DeviceAllow= in a systemd unit"},
          pass_devices_fix()};
}

Finding device_finding(const std::string& device, Access access, const Host& host) {
  if (access == Access::Denied) {
    const Fix add_group{Action::Permission,
                        fmt::format("give the container the device's group: docker run --group-add $(stat -c %g {})",
                                    split(device, ",").front())};
    return no_access(fmt::format("this user may not read and write {}", device),
                     {host.container ? add_group : join_groups_fix()});
  }
  if (access == Access::Blocked) {
    return no_access(fmt::format("a control group keeps this process from {}", device), ask_for_gpu_fixes(host));
  }
  if (host.container) return no_access(fmt::format("this container was not given {}", device), {pass_devices_fix()});
  return no_access(fmt::format("the driver is loaded, but there is no {}", device),
                   {pass_devices_fix(), {Action::Permission, "in a systemd unit, set PrivateDevices=no"}});
}

Finding wsl_finding(const Host& host) {
  if (host.dxg) {
    return {.code = Code::NotChecked,
            .message = "under WSL the GPU belongs to Windows, and Linux doesn't tell which it is",
            .fixes = {{Action::Describe, "save what rocminfo prints and pass the file to --machine"},
                      {Action::Describe, "name the GPU: gfxcheck check --gpu GPU"}}};
  }
  if (host.container) {
    return no_access("this container under WSL was not given /dev/dxg",
                     {{Action::Container, "start the container with the device: docker run --device /dev/dxg"}});
  }
  return no_access("this WSL system has no /dev/dxg, through which it would reach the GPU",
                   {{Action::Driver, kWslDriverAdvice}});
}

Finding empty_wsl_listing_finding() {
  Fix detect = set_variable_fix("HSA_ENABLE_DXG_DETECTION", "1");
  detect.text = fmt::format("with librocdxg and a ROCm before 7.13, {} (as users report)", detect.text);
  return no_access("rocminfo lists no GPU under WSL", {detect, {Action::Driver, kWslDriverAdvice}});
}

std::string card_name(const PciGpu& card) {
  const Processor* processor = processor_for_pci_id(card.device_id);
  return fmt::format("the {} at {} (1002:{:04x})", processor != nullptr ? processor->name : "AMD GPU", card.address,
                     card.device_id);
}

Finding unlisted_finding(const PciGpu& card, Severity severity) {
  Finding finding = no_access(
      fmt::format("{} is on the PCI bus, but the driver doesn't offer it for compute", card_name(card)), {}, severity);
  const Processor* processor = processor_for_pci_id(card.device_id);
  const bool needs_atomics = processor != nullptr && gfx_version(*processor).major == 8 && !processor->has(kIntegrated);
  if (card.driver.empty()) {
    finding.details = {{"why", "no kernel driver has taken it"}};
    finding.fixes = {
        {Action::Driver, "read why in sudo dmesg | grep amdgpu; a new GPU needs a new kernel and firmware"}};
  } else if (card.driver != "amdgpu") {
    finding.details = {{"why", fmt::format("the {} driver holds it, not amdgpu", card.driver)}};
    finding.fixes = {{Action::Driver, fmt::format("release it from {} and bind it to amdgpu", card.driver)}};
  } else if (needs_atomics) {
    finding.details = {{"likely why",
                        "the driver skips this generation where the PCIe link lacks atomics; "
                        "sudo dmesg then says \"PCI rejects atomics\""}};
    finding.fixes = {{Action::Hardware, "move the card to a PCIe 3 slot that is wired to the CPU"}};
  } else {
    finding.details = {{"likely why", "the kernel or firmware is too old for it, or its PCIe link lacks atomics"}};
    finding.fixes = {{Action::Driver, "read why in sudo dmesg | grep -i kfd"}};
  }
  return finding;
}

Finding no_driver_finding(const Machine& machine, const Host& host) {
  if (!machine.only_from_rocminfo() && !has_amd_hardware(machine)) {
    Finding finding = no_access("no AMD GPU was found on the PCI bus, and the amdgpu driver is not loaded", {});
    finding.fixes = {{Action::Describe, "to check files for a GPU that isn't here, use gfxcheck check --gpu GPU"}};
    if (host.container) finding.fixes.push_back(pass_devices_fix());
    return finding;
  }
  Finding finding =
      no_access("the amdgpu driver is not loaded",
                {{Action::Driver, fmt::format("{}run sudo modprobe amdgpu, then read sudo dmesg; Secure Boot "
                                              "blocks an unsigned DKMS module",
                                              host.container ? "on the host, " : "")}});
  for (const PciGpu& card : host.unlisted_gpus) {
    finding.details.push_back({"PCI bus", card_name(card) + (card.driver.empty() ? "" : ", held by " + card.driver)});
  }
  return finding;
}

// The runtime skips a GPU whose render device is absent or blocked, but gives up if it is denied one.
void check_render_devices(const Machine& machine, const Host& host, bool any_reachable,
                          std::vector<Finding>& findings) {
  for (const Access access : {Access::Denied, Access::Absent, Access::Blocked}) {
    std::vector<std::string> devices;
    for (const Gpu& gpu : machine.gpus) {
      if (gpu.access == access) devices.push_back(fmt::format("/dev/dri/renderD{}", gpu.render_minor));
    }
    if (devices.empty()) continue;
    Finding& finding = findings.emplace_back(device_finding(join_some(devices, 4), access, host));
    if (!any_reachable) continue;
    if (access == Access::Denied) {
      finding.details.push_back({"effect", "one such device stops the runtime for every GPU"});
    } else {
      finding.severity = Severity::Note;
      finding.fixes.clear();
      finding.message += fmt::format(", so HIP skips {}", counted(devices.size(), "GPU"));
    }
  }
}

Finding closed_nodes_finding(const Machine& machine, const Host& host, bool any_reachable) {
  const std::string gpus = counted(machine.closed_nodes.size(), "GPU");
  if (machine.origin == Machine::Origin::Topology) {
    return no_access(
        fmt::format("the topology has no properties for {}, first for node {}", gpus, machine.closed_nodes[0]),
        {{Action::Describe, "copy it again from outside any container or job, or use a snapshot"}},
        any_reachable ? Severity::Warning : Severity::Error);
  }
  const std::string message =
      fmt::format("the driver has {} that this {} was not given", gpus, host.container ? "container" : "process");
  return any_reachable ? no_access(message, {}, Severity::Note) : no_access(message, ask_for_gpu_fixes(host));
}

}  // namespace

std::vector<Finding> check_access(const Machine& machine) {
  const Host host = machine.host.value_or(Host{});
  if (machine.wsl) {
    if (!machine.gpus.empty()) return {};
    return {machine.only_from_rocminfo() ? empty_wsl_listing_finding() : wsl_finding(host)};
  }
  if (!host.driver_loaded && machine.gpus.empty()) return {no_driver_finding(machine, host)};
  if (host.kfd != Access::Granted) return {device_finding("/dev/kfd", host.kfd, host)};

  std::vector<Finding> findings;
  const bool any_reachable =
      std::ranges::any_of(machine.gpus, [](const Gpu& gpu) { return gpu.access == Access::Granted; });
  check_render_devices(machine, host, any_reachable, findings);
  if (!machine.closed_nodes.empty()) findings.push_back(closed_nodes_finding(machine, host, any_reachable));
  for (const PciGpu& card : host.unlisted_gpus) {
    findings.push_back(unlisted_finding(card, any_reachable ? Severity::Warning : Severity::Error));
  }
  if (machine.gpus.empty() && findings.empty()) {
    const bool filtered = machine.only_from_rocminfo();
    findings.push_back(no_access(filtered ? "rocminfo lists no GPU" : "the driver shows no GPU",
                                 {{Action::Diagnose, filtered ? "run gfxcheck doctor on that machine to see why"
                                                              : "read why in sudo dmesg | grep -i -e amdgpu -e kfd"}}));
  }
  return findings;
}

}  // namespace gfxcheck
