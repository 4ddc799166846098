// A machine as plain data, whether it is this one, one that a file describes, or one made up for `--gpu`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rocm/runtime_copy.h"
#include "rocm/target_id.h"
#include "support/environment.h"
#include "support/ranges.h"

namespace gfxcheck {

/// Whether the process may read and write a device file.
enum class Access {
  Granted,
  Absent,
  /// By the file's owner, group and mode.
  Denied,
  /// By a control group, as containers and Slurm jobs have.
  Blocked,
};

struct Gpu {
  /// The hardware's own processor and settings, before any variable applies.
  TargetId target;
  /// The product, if known.
  std::string name;
  /// The driver's node number. CPU nodes count too.
  int node = 1;
  uint16_t device_id = 0;
  uint64_t unique_id = 0;
  /// Nothing if the description doesn't tell.
  std::optional<bool> pcie_atomics;
  /// 0 if unknown.
  int compute_units = 0;
  /// "0000:03:00.0", if known.
  std::string pci_address;
  /// The N of /dev/dri/renderDN; 0 if unknown.
  int render_minor = 0;
  Access access = Access::Granted;

  friend bool operator==(const Gpu&, const Gpu&) = default;
};

/// An AMD GPU as the PCI bus lists it.
struct PciGpu {
  std::string address;
  uint16_t device_id = 0;
  /// The kernel driver that holds it; empty if none does.
  std::string driver;

  friend bool operator==(const PciGpu&, const PciGpu&) = default;
};

/// What stands between a process and the GPUs.
struct Host {
  /// Whether amdgpu's compute part, KFD, is running.
  bool driver_loaded = true;
  /// Of /dev/kfd.
  Access kfd = Access::Granted;
  /// Whether /dev/dxg exists, through which WSL reaches Windows's GPUs of any make.
  bool dxg = false;
  bool container = false;
  /// Its numbers alone: "6.8.0".
  std::string kernel;
  /// Those on the bus that the driver doesn't show.
  std::vector<PciGpu> unlisted_gpus;

  friend bool operator==(const Host&, const Host&) = default;
};

/// What a description leaves open.
enum class Caveat {
  /// It has no variables and no release, and lists only what ROCR_VISIBLE_DEVICES left.
  NoEnvironment,
  /// A target may be an override's rather than the hardware's.
  OverrideUnseen,
  /// The override in `environment` is deduced from a PCI id or a product name.
  OverrideDeduced,
  /// It is cut short or filtered, so a GPU may be missing.
  Partial,
};

struct Machine {
  enum class Origin { Local, Named, Snapshot, Rocminfo, Topology };

  Origin origin = Origin::Named;
  /// The files that describe it: several, where machines that are alike are judged as one.
  std::vector<std::string> sources;
  /// In the driver's order.
  std::vector<Gpu> gpus;
  /// Only the variables that bear on ROCm.
  Environment environment;
  /// The copy that a program would load comes first.
  std::vector<RuntimeCopy> runtimes;
  bool wsl = false;
  /// Nothing if the description doesn't tell; all is then taken to be in order.
  std::optional<Host> host;
  /// Nodes that the driver won't describe to this process, as it does with GPUs that a container wasn't given.
  std::vector<int> closed_nodes;
  std::vector<Caveat> caveats;

  /// Whether all that is known is what rocminfo said, even if a snapshot has passed it on.
  bool only_from_rocminfo() const { return has(caveats, Caveat::NoEnvironment); }

  friend bool operator==(const Machine&, const Machine&) = default;
};

}  // namespace gfxcheck
