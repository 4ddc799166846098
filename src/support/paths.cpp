#include "support/paths.h"

#include <vector>

#include "support/text.h"

namespace gfxcheck {

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view parent_path(std::string_view path) {
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return {};
  return path.substr(0, slash == 0 ? 1 : slash);
}

std::string join_path(std::string_view folder, std::string_view relative) {
  if (folder.empty() || relative.starts_with('/')) return std::string(relative);
  std::string path;
  path.reserve(folder.size() + 1 + relative.size());
  path += folder;
  if (!path.ends_with('/') && !relative.empty()) path += '/';
  return path.append(relative);
}

std::string normal_path(std::string_view path) {
  const bool absolute = path.starts_with('/');
  std::vector<std::string> parts;
  for (const std::string_view part : split(path, "/")) {
    if (part.empty() || part == ".") continue;
    if (part == ".." && !parts.empty() && parts.back() != "..") {
      parts.pop_back();
    } else if (part != ".." || !absolute) {
      parts.emplace_back(part);
    }
  }
  return (absolute ? "/" : "") + join(parts, "/");
}

}  // namespace gfxcheck
