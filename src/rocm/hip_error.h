#pragma once

#include <span>
#include <string_view>

namespace gfxcheck {

struct HipError {
  int number = 0;
  std::string_view name;
  /// What `hipGetErrorString` gives from 5.3 on.
  std::string_view text;
  /// When loading or launching returns it.
  std::string_view meaning;
};

/// The errors that loading and launching GPU code can give.
std::span<const HipError> hip_errors();

const HipError* find_hip_error(int number);
/// By number, name or text, in any letter case.
const HipError* find_hip_error(std::string_view words);

}  // namespace gfxcheck
