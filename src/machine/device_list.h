// ROCR_VISIBLE_DEVICES and HIP_VISIBLE_DEVICES look alike, but two different parsers read them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "machine/variables.h"

namespace gfxcheck {

struct DeviceList {
  Variable setting;
  /// How many GPUs it chose from.
  size_t offered = 0;
  /// Positions among those, in the order in which they are shown.
  std::vector<size_t> chosen;
  /// The item at which the runtime stopped reading.
  std::optional<std::string> bad_item;
  /// That item makes the runtime fail as a whole.
  bool fatal = false;
};

/// `unique_ids` has one entry for each GPU on offer, 0 where it has none. Nothing if the variable has no effect.
std::optional<DeviceList> read_rocr_list(const Environment& environment, std::span<const uint64_t> unique_ids);
/// Falls back on CUDA_VISIBLE_DEVICES, as HIP does.
std::optional<DeviceList> read_hip_list(const Environment& environment, std::span<const uint64_t> unique_ids,
                                        const Release& release);

/// "GPU-a1b2c3d4e5f60718", or "GPU-XX" for 0.
std::string gpu_uuid(uint64_t unique_id);

}  // namespace gfxcheck
