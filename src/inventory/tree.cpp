#include "inventory/tree.h"

#include "support/paths.h"
#include "support/text.h"

namespace gfxcheck {

std::optional<std::string> Tree::resolve(const std::string& path) {
  const std::string_view folder = parent_path(path);
  if (folder != last_folder_.first) last_folder_ = {std::string(folder), follow("", folder)};
  if (!last_folder_.second.found) return std::nullopt;
  Trace end = follow(last_folder_.second.path, base_name(path));
  if (!end.found) return std::nullopt;
  return end.path.empty() ? "." : std::move(end.path);
}

Trace Tree::follow(std::string at, std::string_view path) {
  constexpr int kMostLinks = 40;
  std::vector<std::string> pending;
  const auto enter = [&](std::string_view next) {
    if (next.starts_with('/')) at = "/";
    const auto parts = split(next, "/");
    pending.insert(pending.end(), parts.rbegin(), parts.rend());
  };
  enter(path);
  for (int links = 0; !pending.empty();) {
    const std::string part = std::move(pending.back());
    pending.pop_back();
    if (part.empty() || part == ".") continue;
    if (part == "..") {
      at = normal_path(join_path(at, part));
      continue;
    }
    const Node found = node(join_path(at, part));
    if (found.kind == NodeKind::Missing || (found.kind == NodeKind::Link && ++links > kMostLinks)) {
      std::string missing = join_path(at, part);
      for (auto rest = pending.rbegin(); rest != pending.rend(); ++rest) missing += "/" + *rest;
      return {false, std::move(missing), found.error};
    }
    if (found.kind == NodeKind::Link) {
      enter(found.link);
    } else {
      at = join_path(at, part);
    }
  }
  return {true, std::move(at)};
}

std::optional<std::string> Tree::resolve_as(const std::string& path, NodeKind kind) {
  auto real = resolve(path);
  return real && node(*real).kind == kind ? real : std::nullopt;
}

std::vector<std::string> Tree::names_in(const std::string& folder) {
  std::vector<std::string> names;
  const auto real = resolve_as(folder, NodeKind::Folder);
  if (!real) return names;
  try {
    for (FolderEntry& entry : list(*real)) names.push_back(std::move(entry.name));
  } catch (const InputError&) {
    names.clear();
  }
  return names;
}

}  // namespace gfxcheck
