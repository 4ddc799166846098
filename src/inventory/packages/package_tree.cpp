#include "inventory/tree.h"

namespace gfxcheck {
namespace {

std::string as_prefix(const std::string& folder) { return folder.ends_with('/') ? folder : folder + "/"; }

/// The package's own members, and where it has none, those of the packages that it sees.
class PackageTree final : public Tree {
 public:
  PackageTree(NamedPackage own, std::shared_ptr<const Installation> installation, size_t index)
      : own_(std::move(own)), installation_(std::move(installation)), index_(index) {}

  Node node(const std::string& path) override {
    const Member* member = find(path).member;
    if (member != nullptr && member->kind != NodeKind::Folder) {
      // Hard links share what was examined.
      const void* identity = member->examined ? static_cast<const void*>(member->examined.get()) : member;
      const bool is_link = member->kind == NodeKind::Link;
      return {member->kind, is_link ? member->text : "", {UINT64_MAX, reinterpret_cast<uintptr_t>(identity)}};
    }
    const std::string prefix = as_prefix(path);
    if (member == nullptr && path != "/" && !next_own(prefix, prefix) && !next_other(prefix, prefix)) return {};
    return {NodeKind::Folder, {}, {reinterpret_cast<uintptr_t>(this), std::hash<std::string>()(path)}};
  }

  std::vector<FolderEntry> list(const std::string& folder) override {
    const std::string prefix = as_prefix(folder);
    std::map<std::string, NodeKind> kinds;
    for (const auto next : {&PackageTree::next_own, &PackageTree::next_other}) {
      for (std::string from = prefix; const auto entry = (this->*next)(from, prefix);) {
        const size_t slash = entry->path.find('/', prefix.size());
        const std::string name(entry->path.substr(prefix.size(), slash - prefix.size()));
        const bool is_deeper = slash != std::string::npos;
        if (!name.empty()) kinds.try_emplace(name, is_deeper ? NodeKind::Folder : entry->member->kind);
        // '0' follows '/', so that steps over the whole subfolder.
        from = prefix + name + (is_deeper ? '0' : '\0');
      }
    }
    std::vector<FolderEntry> entries;
    entries.reserve(kinds.size());
    for (const auto& [name, kind] : kinds) entries.push_back({name, kind});
    return entries;
  }

  std::shared_ptr<const Examined> examine(const std::string& path, Examiner& /*examiner*/,
                                          bool /*unwanted*/) const override {
    const Member* member = find(path).member;
    return member != nullptr ? member->examined : nullptr;
  }

  std::string small_file(const std::string& path) override {
    const Member* member = find(path).member;
    return member != nullptr ? member->text : std::string();
  }

  std::optional<Digest> digest(const std::string& path) const override {
    const Member* member = find(path).member;
    return member != nullptr && member->digest ? std::optional(*member->digest) : std::nullopt;
  }

  ShownPath shown(const std::string& path) const override {
    const auto [package, member] = find(path);
    if (package->package->kind == Package::Kind::SingleFile || path.size() <= 1) return package->shown;
    const bool was_moved = member != nullptr && !member->stored_name.empty();
    return package->shown.member(was_moved ? member->stored_name : path.substr(1));
  }

  std::string installation() const override {
    if (!installation_ || installation_->has_rivals(index_)) return own_.shown;
    return "installed " + std::to_string(static_cast<int>(own_.package->id->kind));
  }

 private:
  using Entry = Installation::Entry;

  struct Found {
    const NamedPackage* package = nullptr;
    const Member* member = nullptr;
  };

  Found find(const std::string& path) const {
    const auto& members = own_.package->members;
    if (const auto own = members.find(path); own != members.end()) return {&own_, &own->second};
    Found found{&own_};
    for (const Entry& entry : installation_ ? installation_->from(path) : std::span<const Entry>()) {
      if (entry.path != path) break;
      if (!installation_->sees(index_, entry.package)) continue;
      // Among several builds of another package, the one of our own version belongs with us.
      const NamedPackage& other = installation_->package(entry.package);
      if (other.package->id->version == own_.package->id->version) return {&other, entry.member};
      if (found.member == nullptr) found = {&other, entry.member};
    }
    return found;
  }

  // The first member from `from` on, if its path begins with `prefix`.
  std::optional<Entry> next_own(const std::string& from, const std::string& prefix) const {
    const auto next = own_.package->members.lower_bound(from);
    if (next == own_.package->members.end() || !next->first.starts_with(prefix)) return std::nullopt;
    return Entry{next->first, &next->second};
  }

  std::optional<Entry> next_other(const std::string& from, const std::string& prefix) const {
    for (const Entry& entry : installation_ ? installation_->from(from) : std::span<const Entry>()) {
      if (!entry.path.starts_with(prefix)) break;
      if (installation_->sees(index_, entry.package)) return entry;
    }
    return std::nullopt;
  }

  NamedPackage own_;
  /// Null for a package that stands alone.
  std::shared_ptr<const Installation> installation_;
  size_t index_;
};

}  // namespace

std::unique_ptr<Tree> make_package_tree(NamedPackage package) {
  return std::make_unique<PackageTree>(std::move(package), nullptr, 0);
}

std::unique_ptr<Tree> make_package_tree(const std::shared_ptr<const Installation>& installation, size_t index) {
  return std::make_unique<PackageTree>(installation->package(index), installation, index);
}

}  // namespace gfxcheck
