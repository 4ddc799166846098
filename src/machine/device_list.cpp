#include "machine/device_list.h"

#include <fmt/core.h>

#include <cstdlib>

#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

std::vector<std::string_view> items_of(std::string_view value) {
  auto items = split(value, ",");
  if (items.back().empty()) items.pop_back();
  return items;
}

// An unambiguous start of a UUID in any letter case, or a number in C's syntax that is cut down to an int.
std::optional<size_t> rocr_choice(const std::string& item, std::span<const uint64_t> unique_ids) {
  if (item.starts_with("gpu-") && item.size() > 4) {
    std::vector<size_t> matches;
    for (size_t index = 0; index < unique_ids.size(); ++index) {
      if (unique_ids[index] != 0 && lowercase(gpu_uuid(unique_ids[index])).starts_with(item)) matches.push_back(index);
    }
    return matches.size() == 1 ? std::optional(matches.front()) : std::nullopt;
  }
  char* end = nullptr;
  const auto number = static_cast<uint32_t>(std::strtol(item.c_str(), &end, 0));
  return *end == '\0' && number < unique_ids.size() ? std::optional<size_t>(number) : std::nullopt;
}

// The first UUID that starts with exactly these characters, or a plain decimal number.
std::optional<size_t> hip_choice(std::string_view item, std::span<const uint64_t> unique_ids, const Release& release) {
  const bool is_uuid = release.hip_list_takes_uuids && item.starts_with("GPU-");
  for (size_t index = 0; index < unique_ids.size(); ++index) {
    if (is_uuid ? gpu_uuid(unique_ids[index]).starts_with(item) : item == std::to_string(index)) return index;
  }
  return std::nullopt;
}

// HIP strips one pair of double quotes, such as a Docker env file leaves in place.
std::string_view without_double_quotes(std::string_view value) {
  const bool quoted = value.size() >= 2 && value.starts_with('"') && value.ends_with('"');
  return quoted ? value.substr(1, value.size() - 2) : value;
}

std::optional<Variable> hip_setting(const Environment& environment, const Release& release) {
  for (const std::string_view name : {kHipListVariable, kCudaListVariable}) {
    auto setting = find_variable(environment, name);
    if (!setting) continue;
    if (setting->value.empty() ? release.empty_hip_list_hides_all : !without_double_quotes(setting->value).empty())
      return setting;
  }
  return std::nullopt;
}

}  // namespace

std::optional<DeviceList> read_rocr_list(const Environment& environment, std::span<const uint64_t> unique_ids) {
  const auto setting = find_variable(environment, kRocrListVariable);
  if (!setting) return std::nullopt;
  DeviceList list{.setting = *setting, .offered = unique_ids.size()};
  for (const std::string_view typed : items_of(setting->value)) {
    if (list.chosen.size() == list.offered) break;
    const std::string item = lowercase(trim(typed));
    list.fatal = item.empty();
    const auto choice = list.fatal ? std::nullopt : rocr_choice(item, unique_ids);
    if (!choice || has(list.chosen, *choice)) {
      list.bad_item = typed;
      break;
    }
    list.chosen.push_back(*choice);
  }
  if (list.fatal) list.chosen.clear();
  return list;
}

std::optional<DeviceList> read_hip_list(const Environment& environment, std::span<const uint64_t> unique_ids,
                                        const Release& release) {
  const auto setting = hip_setting(environment, release);
  if (!setting) return std::nullopt;
  DeviceList list{.setting = *setting, .offered = unique_ids.size()};
  for (const std::string_view item : items_of(without_double_quotes(setting->value))) {
    const auto choice = hip_choice(item, unique_ids, release);
    if (!choice) {
      list.bad_item = item;
      break;
    }
    add_unique(list.chosen, *choice);
  }
  return list;
}

std::string gpu_uuid(uint64_t unique_id) { return unique_id == 0 ? "GPU-XX" : fmt::format("GPU-{:016x}", unique_id); }

}  // namespace gfxcheck
