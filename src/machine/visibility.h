// From a machine's GPUs to the list that HIP shows. Three layers each take their turn: the driver library skips GPUs
// whose devices it can't reach and applies the override; ROCr checks every GPU's doorbell, applies
// ROCR_VISIBLE_DEVICES and drops processors that it doesn't know; HIP applies HIP_VISIBLE_DEVICES to what is left.
// fixtures/machines/visibility.tsv holds what real runtimes do.
#pragma once

#include <optional>
#include <vector>

#include "machine/device_list.h"
#include "machine/machine.h"
#include "machine/variables.h"
#include "rocm/release.h"

namespace gfxcheck {

struct VisibleGpu {
  Gpu physical;
  /// What the runtime takes it for, after the override and HSA_XNACK.
  TargetId reported;
  /// Its number among the GPUs that ROCr shows and the release knows: what HIP_VISIBLE_DEVICES counts.
  int filter_index = 0;
  /// The N of HSA_OVERRIDE_GFX_VERSION_N: its node number, not counting nodes that the process can't reach.
  int runtime_node = 0;
  /// The override that the runtime reads for it.
  std::optional<Variable> override_variable;
};

struct HiddenGpu {
  enum class Reason {
    NoAccess,
    MalformedOverride,
    /// Its override names another major version than its own.
    OverrideOfOtherMajor,
    OldDoorbell,
    RocrList,
    UnknownProcessor,
    HipList,
    /// For another GPU's sake.
    RuntimeFails,
  };

  /// Filled in as far as the GPU got.
  VisibleGpu gpu;
  Reason reason = Reason::NoAccess;
};

struct Visibility {
  /// In HIP's order.
  std::vector<VisibleGpu> visible;
  std::vector<HiddenGpu> hidden;
  /// Each only if the runtime gets as far as reading it.
  std::optional<DeviceList> rocr_list;
  std::optional<DeviceList> hip_list;
  /// Whether the first HIP call kills the process.
  bool crashes = false;
};

Visibility visibility_of(const Machine& machine, const Release& release);

/// The GPUs that HIP of this release shows, in its order.
std::vector<VisibleGpu> visible_gpus(const Machine& machine, const Release& release);

std::vector<VisibleGpu> gpus_hidden_by(HiddenGpu::Reason reason, const Visibility& visibility);

/// Whether an override to `wanted` that reaches a GPU of this processor stops the runtime for all. Hiding the GPU
/// doesn't help then; only the variable for another GPU's own node does.
bool override_stops_runtime(std::string_view processor, GfxVersion wanted, const Release& release);

/// The value of HIP_VISIBLE_DEVICES that leaves just these GPUs.
std::string hip_list_for(const std::vector<VisibleGpu>& gpus);

}  // namespace gfxcheck
