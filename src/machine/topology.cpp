#include "machine/topology.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "rocm/product.h"
#include "rocm/release.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr uint64_t kSrameccCapability = 1U << 26U;
constexpr uint64_t kNoAtomicsFlags = 0x4U | 0x8U;

// Lines of "name number".
class Properties {
 public:
  explicit Properties(std::string_view text) {
    for (const std::string_view line : split(text, "\r\n")) {
      const auto words = split_list(line, " \t");
      const auto number = words.size() == 2 ? parse_unsigned(words[1]) : std::nullopt;
      if (number) values_[words[0]] = *number;
    }
  }

  bool has(std::string_view name) const { return values_.contains(name); }
  uint64_t operator[](std::string_view name) const { return has(name) ? values_.find(name)->second : 0; }

 private:
  std::map<std::string, uint64_t, std::less<>> values_;
};

std::vector<int> numbered_entries(const System& system, const std::string& folder) {
  constexpr uint64_t kHighestNumber = 1'000'000;
  std::vector<int> numbers;
  for (const std::string& name : system.list(folder).value_or(std::vector<std::string>{})) {
    const auto number = parse_unsigned(name);
    if (number && *number <= kHighestNumber && name == std::to_string(*number)) {
      numbers.push_back(static_cast<int>(*number));
    }
  }
  std::ranges::sort(numbers);
  return numbers;
}

std::string processor_of(const Properties& node) {
  const auto number = static_cast<unsigned>(node["gfx_target_version"]);
  const GfxVersion version{number / 10000 % 100, number / 100 % 100, number % 100};
  // The driver library's table of PCI ids wins over the kernel, but it ends with the processors of ROCm 5.0. Kernels
  // before 5.14 give no version at all.
  const Processor* by_id = processor_for_pci_id(static_cast<uint16_t>(node["device_id"]));
  const bool in_its_table = by_id != nullptr && all_releases().front().has_reached(*by_id) && version.major <= 10;
  return in_its_table || (by_id != nullptr && number == 0) ? std::string(by_id->name) : processor_name(version);
}

Gpu gpu_of(int number, const Properties& node) {
  Gpu gpu{.target = {processor_of(node)},
          .node = number,
          .device_id = static_cast<uint16_t>(node["device_id"]),
          .unique_id = node["unique_id"],
          .render_minor = static_cast<int>(node["drm_render_minor"])};
  if (gpu.target.info() != nullptr) {
    gpu.target.sramecc = (node["capability"] & kSrameccCapability) != 0 ? Feature::On : Feature::Off;
    gpu.target = with_usual_features(gpu.target);
  }
  if (node["simd_per_cu"] != 0) gpu.compute_units = static_cast<int>(node["simd_count"] / node["simd_per_cu"]);
  if (const uint64_t location = node["location_id"]; location != 0) {
    gpu.pci_address = fmt::format("{:04x}:{:02x}:{:02x}.{}", node["domain"], (location >> 8U) & 0xffU,
                                  (location >> 3U) & 0x1fU, location & 7U);
  }
  return gpu;
}

// Each direction of a link is described at the node where it starts. Links between GPUs don't matter to hostcall.
void read_atomics(const System& system, const std::string& folder, const std::vector<int>& nodes,
                  const std::vector<uint64_t>& cpus, std::vector<Gpu>& gpus) {
  const auto is_cpu = [&](uint64_t node) { return std::ranges::binary_search(cpus, node); };
  for (const int from : nodes) {
    const std::string links = fmt::format("{}/{}/io_links", folder, from);
    for (const int number : numbered_entries(system, links)) {
      const Properties link(system.read(fmt::format("{}/{}/properties", links, number)));
      if (!link.has("flags") || !link.has("node_to") || is_cpu(from) == is_cpu(link["node_to"])) continue;
      const int gpu_node = is_cpu(from) ? static_cast<int>(link["node_to"]) : from;
      const auto gpu = std::ranges::find(gpus, gpu_node, &Gpu::node);
      if (gpu != gpus.end()) gpu->pcie_atomics = gpu->pcie_atomics != false && (link["flags"] & kNoAtomicsFlags) == 0;
    }
  }
}

std::string damage_of(const Properties& node) {
  if (!node.has("simd_count")) return "has no simd_count line";
  if (node["simd_count"] == 0) return {};
  if (processor_of(node) == processor_name({})) return "has neither a gfx_target_version nor a known device_id";
  const Processor* processor = find_processor(processor_of(node));
  const bool needs_capability = processor != nullptr && processor->has(kSramecc);
  return needs_capability && !node.has("capability") ? "has no capability line, which tells the sramecc setting" : "";
}

}  // namespace

std::optional<std::string> find_topology_nodes(const System& system, const std::string& folder) {
  for (const std::string_view way :
       {"/sys/class/kfd/kfd/topology/nodes", "/sys/devices/virtual/kfd/kfd/topology/nodes"}) {
    for (size_t at = way.size();; at = way.rfind('/', at - 1)) {
      std::string nodes = folder + std::string(way.substr(at));
      for (const int number : numbered_entries(system, nodes)) {
        if (system.exists(fmt::format("{}/{}/properties", nodes, number))) return nodes;
      }
      if (at == 0) break;
    }
  }
  return std::nullopt;
}

Topology read_topology(const System& system, const std::string& nodes_folder) {
  Topology topology;
  std::vector<uint64_t> cpus;
  const std::vector<int> nodes = numbered_entries(system, nodes_folder);
  for (const int number : nodes) {
    const std::string text = system.read(fmt::format("{}/{}/properties", nodes_folder, number));
    if (text.empty()) {
      topology.closed_nodes.push_back(number);
      continue;
    }
    const Properties node(text);
    if (const std::string damage = damage_of(node); !damage.empty() && topology.damage.empty()) {
      topology.damage = fmt::format("nodes/{}/properties {}", number, damage);
    }
    if (node["simd_count"] == 0) {
      cpus.push_back(number);
    } else {
      topology.gpus.push_back(gpu_of(number, node));
    }
  }
  if (!topology.gpus.empty()) read_atomics(system, nodes_folder, nodes, cpus, topology.gpus);
  return topology;
}

}  // namespace gfxcheck
