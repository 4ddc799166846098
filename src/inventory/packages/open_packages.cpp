// The Gatherer's way into packages. Those that an installer would put side by side see each other's files.
#include <fmt/core.h>

#include "inventory/gatherer.h"
#include "inventory/packages/image.h"
#include "machine/variables.h"
#include "support/paths.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

/// The wheel rocm-sdk-devel of AMD's TheRock builds holds its files in a tar archive, since a wheel can't hold links.
/// It unpacks that into the folder above its own when it is first used, and there the links lead into its siblings.
bool is_unpacked_among_siblings(const Place& archive) {
  const std::string_view name = base_name(archive.path);
  return name == "_devel.tar" || name == "_devel.tar.xz";
}

/// A link into a sibling that isn't there is no fault of the archive: that part of ROCm just isn't installed.
bool leads_to_sibling(const Place& link, const Place& archive) {
  const std::string missing = link.tree->trace(link.path).path.substr(1);
  const std::string sibling(split(missing, "/").front());
  if (link.tree->resolve("/" + sibling)) return false;
  const std::string site = join_path(parent_path(archive.path), "..");
  return archive.tree->resolve(join_path(site, missing)) || !archive.tree->resolve(join_path(site, sibling));
}

/// One check has one set of variables, so an image's can't be applied to it alone among other inputs.
std::optional<Problem> unapplied_variables(const Package& image) {
  std::vector<std::string> names;
  for (const auto& [name, value] : rocm_variables(image.environment.value_or(Environment()))) {
    if (!is_path_variable(name)) names.push_back(name);
  }
  if (names.empty()) return std::nullopt;
  return Problem{
      Problem::Kind::Unsupported,
      fmt::format("it is an image that sets {}, which counts only if it is checked alone", join(names, ", "))};
}

}  // namespace

// A package that was named is an input of its own; a file that is merely compressed is still a loose file.
void Gatherer::make_inputs_of(std::vector<FoundPackage>& found) {
  std::set<ShownPath> no_longer_loose;
  for (auto& [candidate, package] : found) {
    InventoryFile& file = candidate.file;
    if (!file.named || package->kind != Package::Kind::Archive) continue;
    no_longer_loose.insert(file.path);
    file.input = inventory_.inputs.size();
    file.relative_path.clear();
    Input& input = inventory_.inputs.emplace_back(Input{Input::Kind::Package, {file.path}});
    if (package->id) input.package = *package->id;
    input.is_python_package = package->id && package->id->kind == PackageId::Kind::Wheel;
  }
  std::erase_if(inventory_.inputs.front().paths, [&](const ShownPath& path) { return no_longer_loose.contains(path); });
}

void Gatherer::open_packages() {
  std::vector<FoundPackage> found = std::exchange(packages_, {});
  make_inputs_of(found);

  std::map<PackageId::Kind, std::vector<NamedPackage>> by_kind;
  for (const auto& [candidate, package] : found) {
    if (package->id) by_kind[package->id->kind].push_back({package, candidate.file.path});
  }
  std::map<PackageId::Kind, std::shared_ptr<const Installation>> installations;
  for (auto& [kind, packages] : by_kind) installations[kind] = std::make_shared<Installation>(std::move(packages));

  std::map<PackageId::Kind, size_t> next_index;
  for (auto& [candidate, package] : found) {
    const ShownPath& shown = candidate.file.path;
    if (!package->id && package->problems.empty()) {
      if (auto image = read_image(*make_package_tree({package, shown}), "/", examiner_)) package = std::move(image);
    }
    const auto& id = package->id;
    open_package(*package, candidate,
                 *own(id ? make_package_tree(installations[id->kind], next_index[id->kind]++)
                         : make_package_tree({package, shown})));
  }
}

void Gatherer::open_package(const Package& package, const Candidate& file, Tree& tree) {
  for (const Problem& problem : package.problems) add_problem(file, problem);
  const bool is_only_input = file.file.named && request_.paths.size() == 1 && request_.root.empty();
  if (is_only_input && package.environment) {
    inventory_.image_environment = *package.environment;
  } else if (const auto problem = unapplied_variables(package)) {
    admit(file, unreadable(*problem));
  }

  Candidate top{{&tree, "/"}, file.file};
  if (package.id) top.file.package = package.id;
  top.file.packed_share *= package.packed_share;
  // What a link leads to is a member, and so is queued in its own right.
  for (const Candidate& link : add_members(package, top)) {
    if (tree.resolve(link.place.path)) continue;
    if (!is_unpacked_among_siblings(file.place) || !leads_to_sibling(link.place, file.place)) note_dangling(link);
  }
}

std::vector<Candidate> Gatherer::add_members(const Package& package, const Candidate& top) {
  std::vector<Candidate> links;
  for (const auto& [path, member] : package.members) {
    if (package.kind == Package::Kind::SingleFile) {
      queue_.push_back({{top.place.tree, path}, top.file});
      if (!member.examined && top.file.named) admit(top, std::make_shared<Examined>());
      continue;
    }
    note_telling_name(std::string_view(path).substr(1), inventory_.inputs[top.file.input]);
    if (!member.examined && member.kind != NodeKind::Link) continue;

    Candidate entry = top;
    bool skipped = false;
    for (const std::string_view part : split(std::string_view(path).substr(1), "/")) {
      entry = child_of(entry, std::string(part));
      skipped = skipped || is_skipped(entry);
    }
    if (skipped) continue;
    if (member.kind == NodeKind::Link) {
      links.push_back(std::move(entry));
    } else {
      queue_.push_back(std::move(entry));
    }
  }
  return links;
}

}  // namespace gfxcheck
