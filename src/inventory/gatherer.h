#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "inventory/collect.h"
#include "inventory/tree.h"

namespace gfxcheck {

struct Place {
  Tree* tree = nullptr;
  /// Through links, as it was reached: $ORIGIN is this path's folder.
  std::string path;
};

/// A file or folder on its way into the inventory.
struct Candidate {
  Place place;
  /// All but its contents.
  InventoryFile file;
};

/// Builds the inventory's list of files: walks folders and packages, and reads each file once however it is reached.
class Gatherer {
 public:
  explicit Gatherer(const CollectRequest& request) : request_(request), examiner_(request) {}

  const CollectRequest& request() const { return request_; }
  Examiner& examiner() { return examiner_; }
  Inventory& inventory() { return inventory_; }
  const Place& place_of(FileId file) const { return places_[file]; }
  Tree* own(std::unique_ptr<Tree> tree) { return trees_.emplace_back(std::move(tree)).get(); }

  // These only queue the work; `finish` does it.
  void add_file(Candidate file) { queue_.push_back(std::move(file)); }
  void add_folder(const Candidate& folder);
  void add_package(Candidate file, std::shared_ptr<const Package> package) {
    packages_.push_back({std::move(file), std::move(package)});
  }
  void add_problem(const Candidate& about, Problem problem);
  void note_dangling(const Candidate& link);
  /// Reads what is queued, in parallel, and then the packages among it.
  void finish();

  /// Reads one file now, on behalf of an input. Nothing if it is missing or holds nothing of interest.
  std::optional<FileId> add_now(const Place& place, size_t input, bool from_system = false);

  /// Whether the request left the file at this place out.
  bool was_skipped(const Place& place) const;
  /// The file at this place, if it is in the inventory already.
  std::optional<FileId> known_at(const Place& place) const;

  /// Links that lead nowhere, with their places, since the system may yet have their targets.
  std::vector<std::pair<Place, DanglingLink>>& dangling_links() { return dangling_; }

 private:
  using Identity = std::pair<uint64_t, uint64_t>;
  struct FoundPackage {
    Candidate candidate;
    std::shared_ptr<const Package> package;
  };

  void read_queue(std::vector<Candidate> candidates, bool probably_unwanted);
  std::optional<FileId> admit(Candidate candidate, const std::shared_ptr<const Examined>& examined);
  void read_deferred_where_needed();
  void open_packages();
  void make_inputs_of(std::vector<FoundPackage>& found);
  void open_package(const Package& package, const Candidate& file, Tree& tree);
  /// `top` is the package's root in its tree. Returns the links among the members.
  std::vector<Candidate> add_members(const Package& package, const Candidate& top);
  bool is_skipped(const Candidate& entry);
  struct Walk;
  void list_folder(Candidate folder, Walk& walk);
  void follow_link(const Candidate& link, const Candidate& top, Walk& walk);

  const CollectRequest& request_;
  Examiner examiner_;
  Inventory inventory_;
  std::vector<Place> places_;
  std::vector<std::unique_ptr<Tree>> trees_;
  std::deque<Candidate> queue_;
  /// For other GPUs by their names, and so not read unless their family has nothing for a wanted one.
  std::deque<Candidate> deferred_;
  std::vector<FoundPackage> packages_;
  std::set<ShownPath> skipped_;
  std::vector<std::pair<Place, DanglingLink>> dangling_;
  std::map<Identity, std::optional<FileId>> seen_files_;
  /// Files that an input reached again while they were still queued.
  std::vector<std::pair<size_t, Identity>> repeats_;
  /// By input, since one input may lie inside another.
  std::set<std::pair<size_t, Identity>> seen_folders_;
};

/// The entry `name` of `folder`, with the targets that its name carries.
Candidate child_of(const Candidate& folder, const std::string& name);

/// For a link whose target may well be there, behind a folder that we may not enter.
Problem blocked_link(Tree& tree, const std::string& link, int error);

/// Notes what a path within an input says of the input as a whole.
void note_telling_name(std::string_view relative_path, Input& input);

}  // namespace gfxcheck
