// The environment variables that bear on ROCm.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "rocm/release.h"
#include "support/environment.h"

namespace gfxcheck {

inline constexpr std::string_view kRocrListVariable = "ROCR_VISIBLE_DEVICES";
inline constexpr std::string_view kHipListVariable = "HIP_VISIBLE_DEVICES";
inline constexpr std::string_view kCudaListVariable = "CUDA_VISIBLE_DEVICES";
inline constexpr std::string_view kOpenclListVariable = "GPU_DEVICE_ORDINAL";
inline constexpr std::string_view kXnackVariable = "HSA_XNACK";
inline constexpr std::string_view kSrameccVariable = "HSA_ENABLE_SRAMECC";

struct Variable {
  std::string name;
  std::string value;

  friend bool operator==(const Variable&, const Variable&) = default;
};

/// NAME=value, with quotes where a shell would need them.
std::string to_string(const Variable& setting);

std::optional<Variable> find_variable(const Environment& environment, std::string_view name);

Environment rocm_variables(const Environment& environment);
/// Whether its value is one or more paths.
bool is_path_variable(std::string_view name);
/// Whether a list of devices names one by its unique id.
bool names_unique_ids(const Environment& environment);

std::string per_node_override_variable(int runtime_node);
bool is_per_node_override_variable(std::string_view name);
/// The override that this release reads for a node, well-formed or not.
std::optional<Variable> override_for(const Environment& environment, int runtime_node, const Release& release);

}  // namespace gfxcheck
