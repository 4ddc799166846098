#include "probe/virtual_machine.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "machine/visibility.h"
#include "probe/helpers.h"
#include "probe/probe_error.h"
#include "probe/protocol.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

using Properties = std::vector<std::pair<std::string_view, uint64_t>>;

// As many as there can be render nodes.
constexpr size_t kMostGpus = 128;
constexpr int kFirstRenderMinor = 128;
// No real card's, so that the runtime goes by gfx_target_version and not by its table of PCI ids.
constexpr uint64_t kDeviceId = 0xfffe;
constexpr uint64_t kFirstSimdId = 0x80000000;
constexpr unsigned kDoorbellTypeShift = 12;
constexpr uint64_t kSrameccCapability = 1U << 26U;
constexpr uint64_t kSystemHeap = 0;
constexpr uint64_t kPublicFrameBuffer = 1;

class Description {
 public:
  explicit Description(std::string folder) : folder_(std::move(folder)) {}

  void file(std::string_view path, std::string_view text) {
    const std::string whole = folder_ + std::string(path);
    for (size_t slash = folder_.size(); slash != std::string::npos; slash = whole.find('/', slash + 1)) {
      mkdir(whole.substr(0, slash).c_str(), S_IRWXU);
    }
    const Descriptor out(open(whole.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
    if (!out || write(out.get(), text.data(), text.size()) != std::ssize(text)) throw_system_failure("write " + whole);
  }

  void properties(std::string_view path, const Properties& properties) {
    std::string text;
    for (const auto& [name, value] : properties) text += fmt::format("{} {}\n", name, value);
    file(path, text);
  }

 private:
  std::string folder_;
};

// From the name rather than the table, since a machine can have a GPU that is newer than the table.
uint64_t target_version(const std::string& processor) {
  if (processor.starts_with("gfx") && processor.size() >= 6) {
    const std::string_view digits = std::string_view(processor).substr(3);
    const auto major = parse_unsigned(digits.substr(0, digits.size() - 2));
    const auto rest = parse_unsigned(digits.substr(digits.size() - 2), 16);
    if (major && rest) return *major * 10000 + *rest / 16 * 100 + *rest % 16;
  }
  throw ProbeError(fmt::format("there is no virtual GPU for {}, which is not a processor", processor));
}

void add_node(Description& out, int node, uint64_t gpu_id, const Properties& properties) {
  out.file(fmt::format("/topology/nodes/{}/gpu_id", node), fmt::format("{}\n", gpu_id));
  out.file(fmt::format("/topology/nodes/{}/name", node), "\n");
  out.properties(fmt::format("/topology/nodes/{}/properties", node), properties);
}

void add_memory(Description& out, int node, uint64_t heap) {
  out.properties(fmt::format("/topology/nodes/{}/mem_banks/0/properties", node),
                 {{"heap_type", heap}, {"size_in_bytes", kVirtualMemorySize}, {"width", 256}, {"mem_clk_max", 1000}});
}

void add_pcie_link(Description& out, int from, int index, int to) {
  out.properties(fmt::format("/topology/nodes/{}/io_links/{}/properties", from, index),
                 {{"type", 2}, {"node_from", from}, {"node_to", to}, {"weight", 20}, {"flags", 1}});
}

void add_cpu(Description& out, uint64_t links) {
  add_node(out, 0, 0, {{"cpu_cores_count", 1}, {"mem_banks_count", 1}, {"io_links_count", links}});
  add_memory(out, 0, kSystemHeap);
}

// A small GPU: nothing about loading depends on its size.
void add_gpu(Description& out, int node, const Gpu& gpu) {
  const int index = node - 1;
  constexpr uint64_t kComputeUnits = 4;
  const uint64_t version = target_version(gpu.target.processor);
  // One that is newer than the table is taken to be like most.
  const Processor chip = gpu.target.info() != nullptr ? *gpu.target.info() : Processor{};
  const uint64_t doorbell_type = chip.doorbell_type();
  const bool rdna = version >= 100000;
  const uint64_t simds_per_unit = rdna ? 2 : 4;
  add_node(out, node, kVirtualGpuIdBase + node,
           {{"cpu_cores_count", 0},
            {"simd_count", kComputeUnits * simds_per_unit},
            {"mem_banks_count", 1},
            {"caches_count", 1},
            {"io_links_count", 1},
            {"simd_id_base", kFirstSimdId},
            {"max_waves_per_simd", rdna ? 16 : 8},
            {"lds_size_in_kb", chip.lds_bytes / 1024},
            {"wave_front_size", rdna ? 32 : 64},
            {"array_count", 1},
            {"simd_arrays_per_engine", 1},
            {"cu_per_simd_array", kComputeUnits},
            {"simd_per_cu", simds_per_unit},
            {"max_slots_scratch_cu", 32},
            {"gfx_target_version", version},
            {"vendor_id", 0x1002},
            {"device_id", kDeviceId},
            {"location_id", node * 256},
            {"drm_render_minor", kFirstRenderMinor + index},
            {"num_sdma_engines", 1},
            {"num_sdma_queues_per_engine", 2},
            {"num_cp_queues", 8},
            // Without these barriers across workgroups, HIP refuses a cooperative launch.
            {"num_gws", version >= 90000 ? 64 : 0},
            {"max_engine_clk_fcompute", 1000},
            {"fw_version", 999},
            {"sdma_fw_version", 999},
            {"capability",
             doorbell_type << kDoorbellTypeShift | (gpu.target.sramecc == Feature::On ? kSrameccCapability : 0)},
            {"unique_id", gpu.unique_id},
            {"num_xcc", 1}});
  add_memory(out, node, kPublicFrameBuffer);
  out.properties(
      fmt::format("/topology/nodes/{}/caches/0/properties", node),
      {{"processor_id_low", kFirstSimdId}, {"level", 1}, {"size", 16}, {"cache_line_size", 64}, {"type", 9}});
  add_pcie_link(out, node, 0, 0);
  add_pcie_link(out, 0, index, node);
  out.file(fmt::format("/dev/dri/renderD{}", kFirstRenderMinor + index), "");
}

std::vector<Gpu> gpus_within_reach(const Machine& machine) {
  std::vector<Gpu> gpus = machine.gpus;
  std::erase_if(gpus, [](const Gpu& gpu) { return gpu.access != Access::Granted; });
  return gpus;
}

void describe_machine(const Machine& machine, const std::string& folder) {
  const std::vector<Gpu> gpus = gpus_within_reach(machine);
  if (gpus.size() > kMostGpus) throw ProbeError(fmt::format("a virtual machine has at most {} GPUs", kMostGpus));
  Description out(folder);
  out.file("/dev/kfd", "");
  out.file("/topology/generation_id", "1\n");
  out.properties("/topology/system_properties", {{"platform_oem", 0}, {"platform_id", 0}, {"platform_rev", 0}});
  add_cpu(out, gpus.size());
  for (int node = 1; const Gpu& gpu : gpus) add_gpu(out, node++, gpu);
  out.file("/gpu_count", std::to_string(gpus.size()));
  // The mode is the process's, so one GPU that has it on speaks for all.
  const bool xnack = std::ranges::any_of(gpus, [](const Gpu& gpu) { return gpu.target.xnack == Feature::On; });
  out.file("/xnack", xnack ? "1" : "0");
}

}  // namespace

Machine as_presented(Machine machine) {
  machine.gpus = gpus_within_reach(machine);
  for (int node = 1; Gpu& gpu : machine.gpus) gpu.node = node++;
  machine.closed_nodes.clear();
  return machine;
}

Environment virtual_variables(const Machine& machine) {
  Environment variables = rocm_variables(machine.environment);
  std::erase_if(variables, [](const auto& entry) {
    return is_path_variable(entry.first) || is_per_node_override_variable(entry.first);
  });
  // An override for one node goes to that GPU's new number.
  const std::vector<Gpu> gpus = gpus_within_reach(machine);
  const auto renumber = [&](const VisibleGpu& gpu) {
    const auto value = variable(machine.environment, per_node_override_variable(gpu.runtime_node));
    const auto place = std::ranges::find(gpus, gpu.physical);
    if (value && place != gpus.end()) {
      variables[per_node_override_variable(static_cast<int>(place - gpus.begin()) + 1)] = *value;
    }
  };
  const Visibility visibility = visibility_of(machine, all_releases().back());
  for (const VisibleGpu& gpu : visibility.visible) renumber(gpu);
  for (const HiddenGpu& hidden : visibility.hidden) renumber(hidden.gpu);
  return variables;
}

Environment virtual_driver_variables(const Machine& machine, const Environment& environment,
                                     const ScratchFolder& scratch) {
  const std::string folder = scratch.new_folder("machine");
  describe_machine(machine, folder);
  // Last, so that a library of the user's that wraps the same functions passes its calls on to the driver.
  const std::string users = variable(environment, "LD_PRELOAD").value_or("");
  return {{GFXCHECK_VIRTUAL_GPU_VARIABLE, folder},
          {"LD_PRELOAD", (users.empty() ? "" : users + ":") + scratch.link_to(virtual_driver_path())},
          // The virtual GPU has neither copy engines nor image hardware.
          {"HSA_ENABLE_SDMA", "0"},
          {"HSA_DISABLE_IMAGE", "1"},
          // Nor can it map memory by handle, as HIP 7 otherwise does for hipMallocAsync.
          {"DEBUG_HIP_MEM_POOL_VMHEAP", "0"},
          {"HIP_MEM_POOL_USE_VM", "0"},
          // With its cache, comgr 3 has refused sound compressed bundles here.
          {"AMD_COMGR_CACHE", "0"}};
}

}  // namespace gfxcheck
