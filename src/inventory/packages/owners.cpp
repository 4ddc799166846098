#include "inventory/packages/owners.h"

#include <unordered_set>

#include "inventory/gatherer.h"
#include "inventory/packages/package_id.h"
#include "support/paths.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr std::string_view kDpkgLists = "/var/lib/dpkg/info";

/// For the files of one tree.
class OwnerSearch {
 public:
  OwnerSearch(Gatherer& gatherer, Tree& tree) : gatherer_(gatherer), tree_(tree) {}

  void add(const std::string& path) {
    const std::string real = tree_.resolve(path).value_or(path);
    names_.emplace(base_name(real));
    std::string_view folder = parent_path(real);
    while (folders_.emplace(folder.empty() ? "." : folder).second && !folder.empty()) folder = parent_path(folder);
  }

  void run() {
    for (const std::string& folder : folders_) {
      for (const std::string& name : tree_.names_in(folder)) {
        if (!name.ends_with(".dist-info")) continue;
        read_list(join_path(folder, name + "/RECORD"), folder, id_from_name(PackageId::Kind::Wheel, name));
      }
    }
    for (const std::string& name : tree_.names_in(std::string(kDpkgLists))) {
      if (!name.ends_with(".list")) continue;
      // NAME.list, or NAME:ARCHITECTURE.list.
      const std::string package = name.substr(0, std::min(name.find(':'), name.rfind('.')));
      read_list(join_path(kDpkgLists, name), "/",
                std::make_shared<PackageId>(PackageId{PackageId::Kind::Deb, package}));
    }
  }

 private:
  void read_list(const std::string& list, const std::string& folder, const std::shared_ptr<const PackageId>& id) {
    const auto real = tree_.resolve_as(list, NodeKind::File);
    const std::string text = real ? tree_.small_file(*real) : "";
    for (const std::string_view line : split(text, "\n")) {
      // A line of a RECORD goes on with a hash and a size.
      const std::string_view path = id->kind == PackageId::Kind::Wheel ? line.substr(0, line.find(',')) : line;
      if (names_.contains(std::string(base_name(path)))) claim(join_path(folder, path), id);
    }
  }

  /// A list may name a file through a link to its folder, as /lib is. A link to the file itself doesn't own it.
  void claim(const std::string& path, const std::shared_ptr<const PackageId>& id) {
    const auto folder = tree_.resolve(std::string(parent_path(path)));
    if (!folder || tree_.node(join_path(*folder, base_name(path))).kind != NodeKind::File) return;
    const auto file = gatherer_.known_at({&tree_, path});
    if (file && !gatherer_.inventory().files[*file].package) gatherer_.inventory().files[*file].package = id;
  }

  Gatherer& gatherer_;
  Tree& tree_;
  std::unordered_set<std::string> names_;
  /// Every folder above the files: any of them may be where pip installed.
  std::set<std::string> folders_;
};

}  // namespace

bool lists_installed_files(std::string_view path) {
  const std::string_view folder = parent_path(path);
  return (folder == kDpkgLists && path.ends_with(".list")) ||
         (folder.ends_with(".dist-info") && base_name(path) == "RECORD");
}

void name_owning_packages(Gatherer& gatherer) {
  const std::vector<InventoryFile>& files = gatherer.inventory().files;
  std::map<Tree*, OwnerSearch> searches;
  for (FileId id = 0; id < files.size(); ++id) {
    const Place& place = gatherer.place_of(id);
    if (!files[id].package) searches.try_emplace(place.tree, gatherer, *place.tree).first->second.add(place.path);
  }
  for (auto& [tree, search] : searches) search.run();
}

}  // namespace gfxcheck
