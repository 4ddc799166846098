#include "inventory/side_files/named_kernels.h"

#include <set>

#include "rocm/known_libraries.h"
#include "rocm/names/name_tag.h"
#include "support/paths.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

/// "mm/kernel/hsaco" for mm_kernel_gfx90a-xnack-.hsaco and for gfx942/mm_kernel.hsaco.
std::string without_targets(std::string_view path) {
  const std::string lowered = lowercase(path);
  std::vector<std::string> kept;
  bool in_target = false;
  for (const std::string_view word : split(lowered, "/_-.:+ ")) {
    const size_t target = targets_in_name(word).empty() ? std::string_view::npos : word.find("gfx");
    const bool is_feature = word == "xnack" || word == "sramecc" || word == "generic";
    // The 3 of gfx10-3-generic.
    const bool is_revision = word.size() == 1 && is_digit(word[0]) && contains(lowered, "generic");
    in_target = target != std::string_view::npos || (in_target && (word.empty() || is_feature || is_revision));
    const std::string_view own = target != std::string_view::npos || !in_target ? word.substr(0, target) : "";
    if (!own.empty()) kept.emplace_back(own);
  }
  return join(kept, "/");
}

class FamilyLister {
 public:
  FamilyLister(const Gatherer& gatherer, Place folder) : gatherer_(gatherer), folder_(std::move(folder)) {}

  /// Empty if the sets differ on purpose, or if there are too many names to compare.
  std::vector<NamedKernel> list() {
    add_folder("", {});
    return given_up_ ? std::vector<NamedKernel>() : std::move(kernels_);
  }

 private:
  void add_folder(const std::string& relative, const std::vector<TargetId>& folder_targets) {
    constexpr size_t kMostNames = 20000;
    constexpr std::ptrdiff_t kDeepest = 8;
    for (const std::string& name : folder_.tree->names_in(join_path(folder_.path, relative))) {
      const std::string inner = join_path(relative, name);
      const Place place{folder_.tree, join_path(folder_.path, inner)};
      // A table of each GPU's kernels, as aiter has, says that they differ.
      given_up_ = given_up_ || ++names_ > kMostNames || (!relative.empty() && name.ends_with(".csv"));
      if (given_up_) return;
      std::vector<TargetId> targets = targets_in_name(name);
      if (targets.empty()) targets = folder_targets;
      if (targets.empty()) continue;
      if (!place.tree->resolve_as(place.path, NodeKind::Folder)) {
        kernels_.push_back(
            {without_targets(inner), place.tree->shown(place.path), targets, gatherer_.was_skipped(place)});
      } else if (std::ranges::count(inner, '/') < kDeepest) {
        add_folder(inner, targets);
      }
    }
  }

  const Gatherer& gatherer_;
  Place folder_;
  std::vector<NamedKernel> kernels_;
  size_t names_ = 0;
  bool given_up_ = false;
};

/// aiter's are in aiter_meta/hsa, and AOTriton's in aotriton.images.
bool is_folder_of_a_known_library(const ShownPath& folder) {
  const std::string path = folder.as_folders();
  return library_of_folder(base_name(path)) != nullptr || library_of_folder(base_name(parent_path(path))) != nullptr;
}

std::optional<Place> folder_shown_as(const ShownPath& shown, Place place) {
  while (!place.path.empty() && place.path != "/") {
    place.path = parent_path(place.path);
    Place folder{place.tree, place.path.empty() ? "." : place.path};
    if (folder.tree->shown(folder.path) == shown) return folder;
  }
  return std::nullopt;
}

}  // namespace

void list_named_kernels(Gatherer& gatherer) {
  Inventory& inventory = gatherer.inventory();
  std::set<std::string> not_compared;
  for (const InventoryFile& file : inventory.files) {
    const bool has_own_index =
        file.library || file.cache || file.path.name().ends_with(".aks2") || file.path.name().ends_with(".kpack");
    if (has_own_index && !file.tags.empty()) not_compared.insert(file.tags.front().family);
  }
  const std::unique_ptr<Tree> disk = make_disk_tree();
  for (FileId id = 0; id < inventory.files.size(); ++id) {
    const InventoryFile& file = inventory.files[id];
    if (file.tags.empty() || !file.contents->has_loadable_code()) continue;
    const FamilyTag& tag = file.tags.front();
    if (!not_compared.insert(tag.family).second || is_folder_of_a_known_library(tag.folder)) continue;
    // A compressed file is a tree of its own, which doesn't have the folder.
    const auto folder = file.path.is_member() || gatherer.place_of(id).tree->is_disk()
                            ? folder_shown_as(tag.folder, gatherer.place_of(id))
                            : Place{disk.get(), tag.folder};
    if (folder) inventory.named_kernels[tag.family] = FamilyLister(gatherer, *folder).list();
  }
}

}  // namespace gfxcheck
