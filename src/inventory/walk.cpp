// The Gatherer's walk through folders.
#include <fmt/core.h>

#include <system_error>

#include "inventory/gatherer.h"
#include "rocm/names/name_tag.h"
#include "rocm/rocm_library.h"
#include "support/paths.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

bool is_pseudo_file(const std::string& path) {
  const std::string folder = path + "/";
  return folder.starts_with("/proc/") || folder.starts_with("/sys/") ||
         (folder.starts_with("/dev/") && !folder.starts_with("/dev/shm/"));
}

bool is_inside(Tree& tree, std::string path, const std::pair<uint64_t, uint64_t>& folder) {
  for (std::pair<uint64_t, uint64_t> below;; path = normal_path(join_path(path, ".."))) {
    const Node node = tree.node(path.empty() ? "." : path);
    if (node.identity == folder) return true;
    if (node.kind != NodeKind::Folder || node.identity == below) return false;
    below = node.identity;
  }
}

/// The innermost folder of that name which `path` lies in, or else `path` itself.
std::string enclosing_folder(const std::string& path, std::string_view name) {
  for (std::string_view folder = path; folder.size() > 1; folder = parent_path(folder)) {
    if (base_name(folder) == name) return std::string(folder);
  }
  return path;
}

/// The name of a package, or of its record, without what follows the dash before its version or "dev".
std::string_view without_version(std::string_view name) {
  for (size_t dash = name.find('-'); dash != std::string_view::npos; dash = name.find('-', dash + 1)) {
    const std::string_view rest = name.substr(dash + 1);
    if (rest == "dev" || (!rest.empty() && is_digit(rest.front()))) return name.substr(0, dash);
  }
  return name;
}

bool is_runtime_record(std::string_view relative_path) {
  const std::string_view name = base_name(relative_path);
  if (name == "hsa.h" || name == "hip_runtime_api.h" || name == "hsa-runtime64") return true;
  if (without_version(name) == "hip-runtime-amd") return true;
  // Debian's share/doc/PACKAGE, and the files in it.
  for (const std::string_view path : {relative_path, parent_path(relative_path)}) {
    const std::string_view folder = parent_path(path);
    if (base_name(folder) != "doc" || base_name(parent_path(folder)) != "share") continue;
    const std::string_view package = without_version(base_name(path));
    if (package == "libamdhip64" || package == "libhsa-runtime64" || package == "libhsa-runtime") return true;
  }
  return false;
}

}  // namespace

/// Files wait as bare names until the walk is over, so that one past the limit is refused quickly and in little memory.
struct Gatherer::Walk {
  struct Listed {
    Candidate folder;
    std::vector<std::string> files;
  };

  std::vector<Candidate> folders;
  std::vector<Listed> listed;
  /// These wait until the folders are done, so that a file is known by its real name.
  std::deque<Candidate> links;
  std::vector<Candidate> linked_files;
  uint64_t count = 0;
};

Candidate child_of(const Candidate& folder, const std::string& name) {
  Tree& tree = *folder.place.tree;
  Candidate child{{&tree, join_path(folder.place.path == "." ? "" : folder.place.path, name)},
                  {.relative_path = join_path(folder.file.relative_path, name),
                   .input = folder.file.input,
                   .from_system = folder.file.from_system,
                   .tags = folder.file.tags}};
  child.file.package = folder.file.package;
  child.file.packed_share = folder.file.packed_share;
  child.file.path = tree.shown(child.place.path);
  std::vector<TargetId> targets = targets_in_name(name);
  // The older packs of AOTriton are named for products, so there the contents must tell.
  const bool untagged_pack = name.ends_with(".aks2") && targets.empty() && child.file.tags.empty();
  if (!targets.empty() || untagged_pack) {
    const std::string place =
        untagged_pack ? enclosing_folder(folder.place.path, "aotriton.images") : folder.place.path;
    child.file.tags.push_back({tree.installation() + ":" + place, tree.shown(place), std::move(targets)});
  }
  return child;
}

void note_telling_name(std::string_view relative_path, Input& input) {
  const std::string_view name = base_name(relative_path);
  if (name == "__init__.py" && std::ranges::count(relative_path, '/') <= 1) input.is_python_package = true;
  if (is_runtime_record(relative_path)) input.has_runtime_records = true;
}

Problem blocked_link(Tree& tree, const std::string& link, int error) {
  return {Problem::Kind::Unreadable, fmt::format("it is a link to {}, which can't be reached: {}", tree.node(link).link,
                                                 std::generic_category().message(error))};
}

bool Gatherer::is_skipped(const Candidate& entry) {
  const bool skip = request_.skip && request_.skip(entry.file.relative_path, entry.file.path);
  if (skip) skipped_.insert(entry.file.path);
  return skip;
}

bool Gatherer::was_skipped(const Place& place) const {
  for (std::string path = place.path; !skipped_.empty() && path.size() > 1; path = std::string(parent_path(path))) {
    if (skipped_.contains(place.tree->shown(path))) return true;
  }
  return false;
}

void Gatherer::note_dangling(const Candidate& link) {
  if (!is_rocm_library(base_name(link.place.path))) return;
  dangling_.emplace_back(link.place, DanglingLink{link.file.path, link.place.tree->node(link.place.path).link});
}

void Gatherer::follow_link(const Candidate& link, const Candidate& top, Walk& walk) {
  Tree& tree = *link.place.tree;
  const auto target = tree.resolve(link.place.path);
  if (!target) {
    const Trace trace = tree.trace(link.place.path);
    if (trace.error == 0) return note_dangling(link);
    if (!is_pseudo_file(trace.path)) add_problem(link, blocked_link(tree, link.place.path, trace.error));
    return;
  }
  if (is_pseudo_file(*target)) return;
  const Node node = tree.node(*target);
  if (node.kind == NodeKind::File) walk.linked_files.push_back(link);
  // A link up to a folder that holds the input would take in all that lies beside the input.
  if (node.kind == NodeKind::Folder && !is_inside(tree, top.place.path, node.identity)) {
    walk.folders.push_back(link);
    walk.folders.back().place.path = *target;
  }
}

void Gatherer::list_folder(Candidate folder, Walk& walk) {
  Tree& tree = *folder.place.tree;
  if (!seen_folders_.emplace(folder.file.input, tree.node(folder.place.path).identity).second) return;
  std::vector<FolderEntry> entries;
  try {
    entries = tree.list(folder.place.path);
  } catch (const InputError& error) {
    return add_problem(folder, error.problem());
  }
  walk.count += entries.size();
  if (walk.count > request_.plan.limits.members) return;

  const auto first_new = std::ssize(walk.folders);
  std::vector<std::string> files;
  for (FolderEntry& entry : entries) {
    if (entry.kind == NodeKind::File) files.push_back(std::move(entry.name));
    if (entry.kind != NodeKind::Folder && entry.kind != NodeKind::Link) continue;
    Candidate child = child_of(folder, entry.name);
    if (is_skipped(child)) continue;
    note_telling_name(child.file.relative_path, inventory_.inputs[child.file.input]);
    if (entry.kind == NodeKind::Link) {
      walk.links.push_back(std::move(child));
    } else if (!is_pseudo_file(child.place.path)) {
      walk.folders.push_back(std::move(child));
    }
  }
  std::reverse(walk.folders.begin() + first_new, walk.folders.end());
  if (!files.empty()) walk.listed.push_back({std::move(folder), std::move(files)});
}

void Gatherer::add_folder(const Candidate& folder) {
  Walk walk{.folders = {folder}};
  try {
    while (!walk.folders.empty() || !walk.links.empty()) {
      if (walk.folders.empty()) {
        follow_link(walk.links.front(), folder, walk);
        walk.links.pop_front();
        continue;
      }
      Candidate next = std::move(walk.folders.back());
      walk.folders.pop_back();
      list_folder(std::move(next), walk);
      enforce(request_.plan.limits, &Limits::members, walk.count, "the number of files");
    }
  } catch (const InputError& error) {
    return add_problem(folder, error.problem());
  }
  for (const Walk::Listed& listed : walk.listed) {
    for (const std::string& name : listed.files) {
      Candidate file = child_of(listed.folder, name);
      if (is_skipped(file)) continue;
      note_telling_name(file.file.relative_path, inventory_.inputs[file.file.input]);
      queue_.push_back(std::move(file));
    }
  }
  for (Candidate& link : walk.linked_files) queue_.push_back(std::move(link));
}

}  // namespace gfxcheck
