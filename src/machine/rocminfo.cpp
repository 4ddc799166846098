// rocminfo lists agents (CPUs, GPUs and NPUs), each as "Agent N" and lines of "Key: value". A GPU's Name is its
// processor, and further down a second Name gives its ISA, with the features. Both come after any override; the Chip ID
// and the Marketing Name are the hardware's own. Indentation is often lost, so nothing here depends on it.
#include "machine/rocminfo.h"

#include <fmt/core.h>

#include <algorithm>

#include "machine/variables.h"
#include "rocm/names/gpu_name.h"
#include "rocm/override.h"
#include "support/ranges.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace gfxcheck {
namespace {

struct Agent {
  /// From its heading; 0 if grep dropped that.
  uint64_t number = 0;
  std::string name;
  std::string isa;
  std::string marketing_name;
  std::string uuid;
  std::optional<uint64_t> node;
  uint64_t chip_id = 0;
  uint64_t compute_units = 0;
  bool typed_as_gpu = false;

  bool is_gpu() const { return typed_as_gpu || !isa.empty() || name.starts_with("gfx"); }
};

struct Run {
  std::vector<Agent> agents;
  bool finished = false;
  bool wsl = false;
  /// Set if rocminfo said why it could not start.
  std::optional<Host> host;

  bool has_headings() const { return !agents.empty() && agents.front().number != 0; }
  bool has_gpu() const { return std::ranges::any_of(agents, &Agent::is_gpu); }
};

// What follows `key`, which may come after a timestamp or another prefix but not after another word.
std::optional<std::string_view> value_of(std::string_view line, std::string_view key) {
  const size_t at = line.find(key);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view before = line.substr(0, at);
  const std::string_view word = trim(before);
  const bool ends_in_word = word.size() >= 2 && is_letter(word.back()) && is_letter(word[word.size() - 2]);
  if (ends_in_word && !before.ends_with("  ")) return std::nullopt;
  return trim(line.substr(at + key.size()));
}

// The 29631 of "29631(0x73bf)".
std::optional<uint64_t> leading_number(std::string_view text) {
  return parse_unsigned(text.substr(0, text.find_first_not_of("0123456789")));
}

std::string leading_target(std::string_view text) {
  return std::string(text.substr(0, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789:+-")));
}

class RunSplitter {
 public:
  void read(std::string_view line) {
    if (contains(line, "*** Done ***") || line == "Done") {
      if (runs_.back().has_headings()) runs_.back().finished = true;
      next_run();
    } else if (line.ends_with("HSA System Attributes")) {
      next_run();
    } else if (contains(line, "WSL environment detected")) {
      next_run();
      runs_.back().wsl = true;
    } else if (contains(line, "ROCk module is NOT loaded") || contains(line, "ROCk module is NOT live")) {
      failed_run({.driver_loaded = false, .kfd = Access::Absent});
    } else if (contains(line, "Unable to open /dev/kfd")) {
      const Access refusal = contains(line, "not permitted") ? Access::Blocked : Access::Denied;
      failed_run({.kfd = contains(line, "No such file") ? Access::Absent : refusal});
    } else if (const auto number = parse_unsigned(value_of(line, "Agent ").value_or("")); number && *number != 0) {
      begin_agent(*number);
    } else if (const auto name = value_of(line, "Name:")) {
      read_name(*name);
    } else if (!runs_.back().agents.empty()) {
      read_property(line, runs_.back().agents.back());
    }
  }

  std::vector<Run> runs() && { return std::move(runs_); }

 private:
  void next_run() {
    if (!runs_.back().agents.empty() || runs_.back().host) runs_.emplace_back();
  }

  void failed_run(const Host& host) {
    next_run();
    runs_.back().host = host;
    runs_.emplace_back();
  }

  void begin_agent(uint64_t number) {
    if (!runs_.back().has_headings() || number <= runs_.back().agents.back().number) next_run();
    runs_.back().agents.push_back({.number = number});
  }

  // A name that the open agent can't take begins an agent without a heading.
  Agent& agent_for(std::string Agent::* field) {
    auto& agents = runs_.back().agents;
    const bool open = !agents.empty() && (agents.back().*field).empty() && agents.back().isa.empty();
    if (open && (field == &Agent::name || agents.back().name.empty() || agents.back().is_gpu())) return agents.back();
    if (runs_.back().has_headings()) next_run();
    return runs_.back().agents.emplace_back();
  }

  void read_name(std::string_view value) {
    constexpr std::string_view kTriple = "amdgcn-amd-amdhsa-";
    if (!value.starts_with(kTriple)) {
      agent_for(&Agent::name).name = value.starts_with("gfx") ? leading_target(value) : std::string(value);
    } else if (const size_t at = value.find("gfx"); at != std::string_view::npos && !contains(value, "-generic")) {
      agent_for(&Agent::isa).isa = leading_target(value.substr(at));
    }
  }

  static void read_property(std::string_view line, Agent& agent) {
    if (const auto name = value_of(line, "Marketing Name:"); name && agent.marketing_name.empty()) {
      agent.marketing_name = name->starts_with("AMD ") ? name->substr(4) : *name;
    }
    if (const auto uuid = value_of(line, "Uuid:")) agent.uuid = *uuid;
    if (const auto node = value_of(line, "Node:")) agent.node = leading_number(*node);
    if (const auto type = value_of(line, "Device Type:")) agent.typed_as_gpu = *type == "GPU";
    if (const auto units = value_of(line, "Compute Unit:")) agent.compute_units = leading_number(*units).value_or(0);
    // Without its bracket the number may have been cut.
    if (const auto id = value_of(line, "Chip ID:"); id && contains(*id, "("))
      agent.chip_id = leading_number(*id).value_or(0);
  }

  std::vector<Run> runs_{1};
};

[[noreturn]] void refuse(const std::string& what_is_missing) {
  throw UsageError(fmt::format("this rocminfo output {}. Save all of it (rocminfo > FILE), or name the GPU with --gpu",
                               what_is_missing));
}

TargetId reported_target(const Agent& agent) {
  const bool isa_is_cut = agent.name.starts_with(agent.isa);
  const std::string text = isa_is_cut ? agent.name : agent.isa;
  const auto target = parse_target_id(text);
  if (!target || !text.starts_with("gfx")) refuse(fmt::format("has a GPU without a whole target: \"{}\"", text));
  const Processor* processor = target->info();
  if (processor == nullptr) {
    const bool confirmed = agent.name == target->processor && !agent.isa.empty();
    if (!confirmed) refuse(fmt::format("names \"{}\", which is cut short or is no known processor", text));
    return *target;
  }
  std::vector<std::string> missing;
  if (processor->has(kSramecc) && target->sramecc == Feature::Any) missing.emplace_back("sramecc");
  if (processor->has(kXnack) && target->xnack == Feature::Any) missing.emplace_back("xnack");
  if (!missing.empty()) {
    refuse(fmt::format("lacks the {} setting of {}, which is in the line \"Name: amdgcn-amd-amdhsa--{}:...\"",
                       join(missing, " and "), processor->name, processor->name));
  }
  return with_usual_features(*target);
}

const Processor* processor_named_by(const std::string& marketing_name) {
  std::vector<std::string_view> processors;
  for (const ProductMention& mention : find_product_mentions(marketing_name)) {
    for (const Product* product : mention.products) add_unique(processors, product->processor);
  }
  return processors.size() == 1 ? find_processor(processors.front()) : nullptr;
}

// Null if the text doesn't reveal it.
const Processor* physical_processor(const Agent& agent, const TargetId& reported) {
  const Processor* processor = processor_for_pci_id(static_cast<uint16_t>(agent.chip_id));
  if (processor == nullptr) processor = processor_named_by(agent.marketing_name);
  // The same MI300 cards have been gfx940, gfx941 and gfx942, depending on the driver.
  const bool both_mi300 = processor != nullptr && reported.info() != nullptr && processor->family == "cdna3" &&
                          reported.info()->family == "cdna3";
  return both_mi300 ? reported.info() : processor;
}

Gpu gpu_of(const Agent& agent, const TargetId& target, int next_node) {
  const int by_heading = agent.number != 0 ? static_cast<int>(agent.number - 1) : next_node;
  return {.target = target,
          .name = agent.marketing_name,
          .node = agent.node ? static_cast<int>(*agent.node) : by_heading,
          .device_id = static_cast<uint16_t>(agent.chip_id),
          .unique_id = agent.uuid.starts_with("GPU-") ? parse_unsigned(agent.uuid.substr(4), 16).value_or(0) : 0,
          .compute_units = static_cast<int>(agent.compute_units)};
}

// Puts the hardware's own processors in place of the reported ones, and adds the variables that lead back to those.
void undo_override(Machine& machine, const std::vector<const Processor*>& physical) {
  const std::string first = machine.gpus.front().target.processor;
  const bool all_alike =
      std::ranges::all_of(machine.gpus, [&](const Gpu& gpu) { return gpu.target.processor == first; });
  for (size_t index = 0; index < physical.size(); ++index) {
    Gpu& gpu = machine.gpus[index];
    const Processor* reported = gpu.target.info();
    if (physical[index] == nullptr && !machine.wsl) add_unique(machine.caveats, Caveat::OverrideUnseen);
    if (physical[index] == nullptr || reported == nullptr || physical[index] == reported || machine.wsl) continue;
    const std::string name = all_alike ? std::string(kOverrideVariable) : per_node_override_variable(gpu.node);
    machine.environment[name] = to_string(gfx_version(*reported));
    if (gpu.target.xnack == Feature::On) machine.environment[std::string(kXnackVariable)] = "1";
    gpu.target = with_usual_features({std::string(physical[index]->name), gpu.target.sramecc, gpu.target.xnack});
    add_unique(machine.caveats, Caveat::OverrideDeduced);
  }
}

Machine machine_of(const Run& run) {
  Machine machine{
      .origin = Machine::Origin::Rocminfo, .wsl = run.wsl, .host = run.host, .caveats = {Caveat::NoEnvironment}};
  if (run.host) return machine;
  const bool whole = run.finished && run.agents.back().number == run.agents.size();
  if (!run.has_gpu() && !whole) refuse("ends before any GPU");
  if (!whole) machine.caveats.push_back(Caveat::Partial);

  std::vector<const Processor*> physical;
  for (const Agent& agent : run.agents) {
    if (!agent.is_gpu()) {
      if (agent.name.empty() && agent.number > 1 && &agent == &run.agents.back() && !run.finished) {
        refuse(fmt::format("ends before agent {}'s name", agent.number));
      }
      continue;
    }
    const TargetId target = reported_target(agent);
    machine.gpus.push_back(gpu_of(agent, target, machine.gpus.empty() ? 1 : machine.gpus.back().node + 1));
    physical.push_back(physical_processor(agent, target));
  }
  if (!machine.gpus.empty()) undo_override(machine, physical);
  return machine;
}

}  // namespace

std::vector<Machine> read_rocminfo(const std::vector<std::string>& lines) {
  RunSplitter splitter;
  for (const std::string& line : lines) splitter.read(line);
  std::vector<Run> runs = std::move(splitter).runs();
  // A post often has a grepped summary as well as the whole output, and any text may say "Name:" or "Agent 2".
  const bool has_listing =
      std::ranges::any_of(runs, [](const Run& run) { return run.has_headings() && run.has_gpu(); });
  std::erase_if(runs, [&](const Run& run) {
    if (run.host) return false;
    if (!run.has_headings()) return has_listing || !run.has_gpu();
    return !run.has_gpu() && std::ranges::all_of(run.agents, [](const Agent& agent) { return agent.name.empty(); });
  });
  std::vector<Machine> machines;
  machines.reserve(runs.size());
  for (const Run& run : runs) machines.push_back(machine_of(run));
  return machines;
}

}  // namespace gfxcheck
