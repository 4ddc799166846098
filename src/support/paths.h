// Paths as text. These never touch the file system, so they serve archive members too.
#pragma once

#include <string>
#include <string_view>

namespace gfxcheck {

/// What follows the last `/`.
std::string_view base_name(std::string_view path);
/// What precedes the last `/`: empty for a bare name, "/" for a name in the root.
std::string_view parent_path(std::string_view path);
/// `relative` wins if it is absolute.
std::string join_path(std::string_view folder, std::string_view relative);
/// Drops `.` and empty parts and folds `..`, without regard to links.
std::string normal_path(std::string_view path);

}  // namespace gfxcheck
