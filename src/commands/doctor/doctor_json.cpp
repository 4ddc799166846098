#include <fmt/core.h>

#include "commands/doctor/doctor_report.h"
#include "machine/snapshot.h"
#include "output/json.h"

namespace gfxcheck {
namespace {

template <class Items, class Convert>
Json list_of(const Items& items, Convert convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

Json gpu_json(const Gpu& gpu) {
  Json json{{"target", to_string(gpu.target)}, {"node", gpu.node}};
  if (!gpu.name.empty()) json["name"] = gpu.name;
  if (gpu.device_id != 0) json["device_id"] = fmt::format("{:04x}", gpu.device_id);
  if (gpu.unique_id != 0) json["unique_id"] = fmt::format("{:016x}", gpu.unique_id);
  if (!gpu.pci_address.empty()) json["pci_address"] = gpu.pci_address;
  if (gpu.compute_units != 0) json["compute_units"] = gpu.compute_units;
  if (gpu.pcie_atomics) json["pcie_atomics"] = *gpu.pcie_atomics;
  if (gpu.render_minor != 0) json["render_minor"] = gpu.render_minor;
  json["access"] = to_string(gpu.access);
  return json;
}

Json runtime_json(const RuntimeCopy& copy) {
  Json json{{"path", copy.path},
            {"soname", copy.soname},
            {"version", copy.version ? Json(to_string(*copy.version)) : Json()},
            {"full_version", copy.full_version},
            {"debian", copy.debian}};
  if (!copy.is_exact) json["exact"] = false;
  if (copy.stated_release) json["stated_release"] = to_string(*copy.stated_release);
  return json;
}

Json card_json(const PciGpu& card) {
  return {{"pci_address", card.address}, {"device_id", fmt::format("{:04x}", card.device_id)}, {"driver", card.driver}};
}

Json host_json(const Host& host) {
  return {{"kernel", host.kernel},       {"driver_loaded", host.driver_loaded},
          {"kfd", to_string(host.kfd)},  {"dxg", host.dxg},
          {"container", host.container}, {"unlisted_gpus", list_of(host.unlisted_gpus, card_json)}};
}

Json visible_json(const VisibleGpu& gpu) {
  return {{"node", gpu.physical.node}, {"gpu", to_string(gpu.physical.target)}, {"reported", to_string(gpu.reported)}};
}

Json machine_json(const Checkup& checkup) {
  const Machine& machine = checkup.machine;
  Json json{{"sources", machine.sources},
            {"verdict", to_string(verdict_of(checkup.findings))},
            {"rocm", checkup.release.name},
            {"visible", list_of(checkup.visibility.visible, visible_json)},
            {"gpus", list_of(machine.gpus, gpu_json)},
            {"environment", Json::object()},
            {"runtimes", list_of(machine.runtimes, runtime_json)},
            {"wsl", machine.wsl}};
  for (const auto& [name, value] : machine.environment) json["environment"][name] = value;
  if (machine.host) json["host"] = host_json(*machine.host);
  if (!machine.closed_nodes.empty()) json["closed_nodes"] = machine.closed_nodes;
  if (!machine.caveats.empty())
    json["gaps"] = list_of(machine.caveats, [](Caveat caveat) { return to_string(caveat); });
  return json;
}

}  // namespace

std::string doctor_json(const std::vector<Checkup>& checkups) {
  std::vector<Finding> findings;
  for (const Checkup& checkup : checkups) {
    const std::vector<std::string>& sources = checkup.machine.sources;
    for (const Finding& finding : checkup.findings)
      findings.emplace_back(finding).paths.assign(sources.begin(), sources.end());
  }
  Json document = new_document();
  document["snapshot"] = kSnapshotVersion;
  document["verdict"] = to_string(verdict_of(checkups));
  document["findings"] = findings_json(findings);
  document["machines"] = list_of(checkups, machine_json);
  return document_text(document);
}

}  // namespace gfxcheck
