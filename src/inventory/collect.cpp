#include "inventory/collect.h"

#include <fmt/core.h>
#include <unistd.h>

#include "inventory/gatherer.h"
#include "inventory/loader/installed_runtimes.h"
#include "inventory/loader/needs.h"
#include "inventory/packages/image.h"
#include "inventory/packages/owners.h"
#include "inventory/side_files/side_files.h"
#include "support/paths.h"
#include "support/usage_error.h"

namespace gfxcheck {
namespace {

struct Root {
  Tree* tree = nullptr;
  Environment environment;
  /// Null for a folder.
  std::shared_ptr<const Package> files;
};

Root open_root(Gatherer& gatherer, Tree& disk) {
  const CollectRequest& request = gatherer.request();
  const auto real = disk.resolve(request.root);
  if (!real) throw UsageError(fmt::format("--root {} doesn't exist", request.root));

  std::shared_ptr<const Package> files;
  if (disk.node(*real).kind == NodeKind::Folder) {
    files = read_image(disk, *real, gatherer.examiner());
    if (!files) return {gatherer.own(make_disk_tree(request.root)), request.environment};
  } else {
    const auto examined = disk.examine(*real, gatherer.examiner(), false);
    const std::vector<Problem>& problems = examined->contents.problems;
    if (!examined->package && problems.empty()) {
      throw UsageError(fmt::format("--root {}: it is neither a folder nor an archive", request.root));
    }
    files = examined->package ? examined->package : std::make_shared<Package>(Package{.problems = problems});
    if (files->problems.empty()) {
      if (auto image = read_image(*make_package_tree({files, request.root}), "/", gatherer.examiner())) files = image;
    }
  }
  gatherer.inventory().image_environment = files->environment.value_or(Environment());
  return {gatherer.own(make_package_tree({files, request.root})), files->environment.value_or(request.environment),
          files};
}

/// A path may be given as it is inside the root, or as it is from here.
std::string inside_root(const std::string& path, const std::string& root) {
  const std::string whole = normal_path(path) + "/";
  const std::string prefix = normal_path(root) + "/";
  return normal_path("/" + (whole.starts_with(prefix) ? whole.substr(prefix.size()) : path));
}

void add_inputs(Gatherer& gatherer, Tree& tree) {
  const CollectRequest& request = gatherer.request();
  std::vector<Input>& inputs = gatherer.inventory().inputs;
  std::vector<Candidate> folders;
  for (const std::string& given : request.paths) {
    const std::string path = request.root.empty() ? given : inside_root(given, request.root);
    const auto real = path.empty() ? std::nullopt : tree.resolve(path);
    Candidate candidate{{&tree, path},
                        {.path = tree.shown(path), .relative_path = std::string(base_name(path)), .named = true}};
    if (request.skip && request.skip(candidate.file.relative_path, candidate.file.path)) {
      ++gatherer.inventory().skipped_inputs;
      continue;
    }
    if (real && tree.node(*real).kind == NodeKind::Folder) {
      if (const auto image = read_image(tree, *real, gatherer.examiner())) {
        gatherer.add_package(std::move(candidate), image);
        continue;
      }
      folders.push_back({{&tree, *real}, {.path = candidate.file.path, .input = inputs.size()}});
      inputs.push_back({Input::Kind::Folder, {candidate.file.path}});
      continue;
    }
    inputs.front().paths.push_back(candidate.file.path);
    const auto folder = tree.resolve(std::string(parent_path(path)));
    if (folder) candidate.place.path = join_path(*folder == "." ? "" : *folder, path.substr(path.rfind('/') + 1));
    // /dev/fd/63 is a link to no path, yet there is a pipe behind it.
    const bool leads_nowhere = !real && (!request.root.empty() || access(path.c_str(), F_OK) != 0);
    const bool is_link = leads_nowhere && folder && tree.node(candidate.place.path).kind == NodeKind::Link;
    if (const int error = is_link ? tree.trace(path).error : 0; error != 0) {
      gatherer.add_problem(candidate, blocked_link(tree, candidate.place.path, error));
    } else if (is_link) {
      gatherer.add_problem(candidate, {Problem::Kind::Unreadable, fmt::format("it is a link to {}, which leads nowhere",
                                                                              tree.node(candidate.place.path).link)});
      gatherer.note_dangling(candidate);
    } else if (!real && !request.root.empty()) {
      gatherer.add_problem(candidate, {Problem::Kind::Unreadable, "there is no such file in the root"});
    } else {
      gatherer.add_file(std::move(candidate));
    }
  }
  // After the files, so that one which is also in a folder counts as named.
  for (const Candidate& folder : folders) gatherer.add_folder(folder);
}

}  // namespace

Inventory collect(const CollectRequest& request) {
  Gatherer gatherer(request);
  Inventory& inventory = gatherer.inventory();
  inventory.inputs.push_back({Input::Kind::LooseFiles});
  Root root{gatherer.own(make_disk_tree()), request.environment};
  if (!request.root.empty()) {
    root = open_root(gatherer, *root.tree);
    for (const Problem& problem : root.files ? root.files->problems : std::vector<Problem>()) {
      gatherer.add_problem({{root.tree, "/"}, {.path = request.root, .named = true}}, problem);
    }
    // With nothing read, to say that each path is missing or has no GPU code would only mislead.
    if (root.files && root.files->members.empty() && !root.files->problems.empty()) return std::move(inventory);
  }
  add_inputs(gatherer, *root.tree);
  gatherer.finish();

  if (request.follow_references) {
    follow_needs(gatherer, request.follow_into_system ? root.tree : nullptr, root.environment);
    find_side_files(gatherer, *root.tree, root.environment);
    if (!request.root.empty()) inventory.root_runtimes = find_installed_runtimes(root.environment, *root.tree);
  }
  if (request.name_packages) name_owning_packages(gatherer);
  return std::move(inventory);
}

}  // namespace gfxcheck
