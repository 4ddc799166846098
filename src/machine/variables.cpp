#include "machine/variables.h"

#include <fmt/core.h>

#include <algorithm>

#include "rocm/override.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr std::string_view kSwitches[] = {
    kOverrideVariable,
    kRocrListVariable,
    kHipListVariable,
    kCudaListVariable,
    kOpenclListVariable,
    kXnackVariable,
    kSrameccVariable,
    "HIP_ENABLE_DEFERRED_LOADING",
    "HIP_FORCE_SPIRV_CODEOBJECT",
    "HIP_USE_RUNTIME_UNBUNDLER",
    "LOADER_USE_DYNSYM",
    "ROCM_KPACK_DISABLE",
};

constexpr std::string_view kPaths[] = {
    "HIPBLASLT_TENSILE_LIBPATH", "HIP_PATH",        "LD_LIBRARY_PATH",        "MIOPEN_SYSTEM_DB_PATH",
    "ROCBLAS_TENSILE_LIBPATH",   "ROCM_KPACK_PATH", "ROCM_KPACK_PATH_PREFIX", "ROCM_PATH",
};

}  // namespace

std::string to_string(const Variable& setting) {
  const auto is_plain = [](char c) { return is_alphanumeric(c) || contains(".,:+-_/~<>", {&c, 1}); };
  if (!setting.value.empty() && std::ranges::all_of(setting.value, is_plain)) return setting.name + "=" + setting.value;
  return fmt::format("{0}={1}{2}{1}", setting.name, contains(setting.value, "\"") ? '\'' : '"', setting.value);
}

std::optional<Variable> find_variable(const Environment& environment, std::string_view name) {
  const auto found = environment.find(name);
  if (found == environment.end()) return std::nullopt;
  return Variable{found->first, found->second};
}

Environment rocm_variables(const Environment& environment) {
  Environment kept;
  for (const auto& [name, value] : environment) {
    if (has(kSwitches, name) || is_path_variable(name) || is_per_node_override_variable(name)) kept[name] = value;
  }
  return kept;
}

bool is_path_variable(std::string_view name) { return has(kPaths, name); }

bool names_unique_ids(const Environment& environment) {
  return std::ranges::any_of(std::array{kRocrListVariable, kHipListVariable, kCudaListVariable}, [&](auto name) {
    return contains(lowercase(variable(environment, name).value_or("")), "gpu-");
  });
}

std::string per_node_override_variable(int runtime_node) {
  return fmt::format("{}_{}", kOverrideVariable, runtime_node);
}

bool is_per_node_override_variable(std::string_view name) {
  if (!name.starts_with(kOverrideVariable)) return false;
  name.remove_prefix(kOverrideVariable.size());
  return name.starts_with('_') && parse_unsigned(name.substr(1));
}

std::optional<Variable> override_for(const Environment& environment, int runtime_node, const Release& release) {
  auto setting = find_variable(environment, per_node_override_variable(runtime_node));
  if (!setting || !release.per_node_override) setting = find_variable(environment, kOverrideVariable);
  return setting && setting->value.empty() && release.ignores_empty_override ? std::nullopt : setting;
}

}  // namespace gfxcheck
