#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <unordered_map>

#include "inventory/packages/digest.h"
#include "inventory/tree.h"
#include "io/file.h"
#include "support/paths.h"

namespace gfxcheck {
namespace {

class DiskTree final : public Tree {
 public:
  explicit DiskTree(std::string root) : root_(std::move(root)) {
    while (root_.ends_with('/')) root_.pop_back();
  }

  Node node(const std::string& path) override {
    if (const auto known = folders_.find(path); known != folders_.end()) return known->second;
    const std::string real = on_disk(path);
    struct stat status{};
    if (lstat(real.c_str(), &status) != 0) {
      const bool is_absent = errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG;
      return {.error = is_absent ? 0 : errno};
    }
    Node found{kind_of(IFTODT(status.st_mode)), {}, {status.st_dev, status.st_ino}};
    if (found.kind == NodeKind::Link) {
      std::array<char, PATH_MAX> target;
      found.link.assign(target.data(), std::max<ssize_t>(readlink(real.c_str(), target.data(), target.size()), 0));
    }
    if (found.kind == NodeKind::Folder) folders_[path] = found;
    return found;
  }

  std::vector<FolderEntry> list(const std::string& folder) override {
    if (!long_listing_.empty() && folder == long_folder_) return long_listing_;
    const std::unique_ptr<DIR, int (*)(DIR*)> handle(opendir(on_disk(folder).c_str()), closedir);
    if (!handle) throw system_error("cannot open the folder");
    std::vector<FolderEntry> entries;
    for (errno = 0; const dirent* entry = readdir(handle.get()); errno = 0) {
      const std::string name = entry->d_name;
      if (name == "." || name == "..") continue;
      entries.push_back(
          {name, entry->d_type == DT_UNKNOWN ? node(join_path(folder, name)).kind : kind_of(entry->d_type)});
    }
    if (errno != 0) throw system_error("cannot read the folder");
    std::ranges::sort(entries, {}, &FolderEntry::name);
    if (entries.size() >= kLongListing) {
      long_folder_ = folder;
      long_listing_ = entries;
    }
    return entries;
  }

  std::shared_ptr<const Examined> examine(const std::string& path, Examiner& examiner,
                                          bool probably_unwanted) const override {
    try {
      const Bytes bytes = open_file(on_disk(path));
      const auto examined = examiner.examine(bytes, base_name(path), probably_unwanted);
      if (examiner.wants_bytes_of(*examined)) examined->bytes = open_file_lazily(on_disk(path), bytes.size());
      if (bytes.size() == 0) examined->contents.is_empty = true;
      return examined;
    } catch (const InputError& error) {
      return unreadable(error.problem());
    }
  }

  std::string small_file(const std::string& path) override {
    constexpr size_t kLongest = 16U << 20U;
    try {
      return open_file(on_disk(path)).peek(0, kLongest);
    } catch (const InputError&) {
      return {};
    }
  }

  std::optional<Digest> digest(const std::string& path) const override { return digest_of(open_file(on_disk(path))); }

  ShownPath shown(const std::string& path) const override { return on_disk(path); }
  std::string installation() const override { return root_; }
  bool is_disk() const override { return true; }

 private:
  static constexpr size_t kLongListing = 256;

  static NodeKind kind_of(unsigned type) {
    switch (type) {
      case DT_REG: return NodeKind::File;
      case DT_DIR: return NodeKind::Folder;
      case DT_LNK: return NodeKind::Link;
      default: return NodeKind::Special;
    }
  }

  std::string on_disk(const std::string& path) const { return root_.empty() ? path : root_ + normal_path("/" + path); }

  std::string root_;
  std::unordered_map<std::string, Node> folders_;
  /// A folder of kernel files is walked, and then searched again for each GPU.
  std::string long_folder_;
  std::vector<FolderEntry> long_listing_;
};

}  // namespace

std::unique_ptr<Tree> make_disk_tree(std::string root) { return std::make_unique<DiskTree>(std::move(root)); }

}  // namespace gfxcheck
