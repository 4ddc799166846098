// A file system to look things up in: the disk, a root on the disk, or the members of packages. Finding side files
// and needed libraries is the same code for all three.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "inventory/examine.h"
#include "inventory/packages/installation.h"
#include "inventory/packages/package.h"

namespace gfxcheck {

struct Node {
  NodeKind kind = NodeKind::Missing;
  std::string link;
  /// The same for all names of one file.
  std::pair<uint64_t, uint64_t> identity;
  /// Of a node that counts as missing though it may be there: the errno that kept us from looking.
  int error = 0;
};

/// Where following a path ends.
struct Trace {
  bool found = false;
  /// Without links if it was found; else the part that is missing, and what was still to come after it.
  std::string path;
  /// As in Node.
  int error = 0;
};

struct FolderEntry {
  std::string name;
  NodeKind kind = NodeKind::File;
};

class Tree {
 public:
  Tree() = default;
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;
  virtual ~Tree() = default;

  // These take paths with no link before the last part, such as `resolve` gives.
  virtual Node node(const std::string& path) = 0;
  /// Sorted by name. Throws InputError.
  virtual std::vector<FolderEntry> list(const std::string& folder) = 0;
  /// Null if there is nothing of interest. May be called from several threads.
  virtual std::shared_ptr<const Examined> examine(const std::string& path, Examiner& examiner,
                                                  bool probably_unwanted) const = 0;
  /// A manifest or a configuration file; empty if it can't be read.
  virtual std::string small_file(const std::string& path) = 0;
  /// Of a file of a saved image; nothing for a member that isn't named as those are. May be called from several
  /// threads, and throws InputError.
  virtual std::optional<Digest> digest(const std::string& path) const = 0;

  /// The path to show a user.
  virtual ShownPath shown(const std::string& path) const = 0;
  /// The same for trees whose files are installed side by side.
  virtual std::string installation() const = 0;
  virtual bool is_disk() const { return false; }

  /// Follows every link, and never leaves the tree. Nothing if the path leads nowhere or round in a circle.
  std::optional<std::string> resolve(const std::string& path);
  std::optional<std::string> resolve_as(const std::string& path, NodeKind kind);
  /// Tells why a path leads nowhere.
  Trace trace(const std::string& path) { return follow("", path); }
  /// The names in a folder that may be missing, unreadable or behind links.
  std::vector<std::string> names_in(const std::string& folder);

 private:
  /// `at` has no links in it, and is empty for the current folder.
  Trace follow(std::string at, std::string_view path);

  /// As asked for and as resolved: a library's kernel files are looked up one after another.
  std::pair<std::string, Trace> last_folder_{"", {.found = true}};
};

/// With an empty `root`, the whole disk, where paths may be relative.
std::unique_ptr<Tree> make_disk_tree(std::string root = {});

std::unique_ptr<Tree> make_package_tree(NamedPackage package);
/// The installation as one of its packages sees it.
std::unique_ptr<Tree> make_package_tree(const std::shared_ptr<const Installation>& installation, size_t index);

}  // namespace gfxcheck
