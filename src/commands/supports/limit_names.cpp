#include "commands/supports/limit_names.h"

#include <set>

#include "support/paths.h"

namespace gfxcheck {
namespace {

/// "librocblas.so.4" for librocblas.so.4.4, as error messages have it.
std::string_view familiar_name(const ShownPath& path, const InventoryFile* file) {
  const bool has_soname = file != nullptr && file->path == path && file->contents->host &&
                          !file->contents->host->soname.empty() &&
                          path.name().starts_with(file->contents->host->soname);
  return has_soname ? std::string_view(file->contents->host->soname) : path.name();
}

}  // namespace

LimitNames::LimitNames(const Inventory& inventory, bool is_root) : is_root_(is_root) {
  std::set<std::string> packages;
  for (const InventoryFile& file : inventory.files) {
    files_.emplace(file.path.text(), &file);
    if (file.contents->has_gpu_code()) packages.insert(package_of(file));
  }
  packages_.assign(packages.begin(), packages.end());
}

std::string LimitNames::package_of(const InventoryFile& file) const {
  if (file.package) return file.package->name;
  return file.path.is_member() && !is_root_ ? std::string(base_name(file.path.on_disk())) : "";
}

// A finding may be about a folder, a member of a static archive, or a file that is missing from among its like.
const InventoryFile* LimitNames::file_near(const ShownPath& path) const {
  if (const auto found = files_.find(path.text()); found != files_.end()) return found->second;
  if (path.is_member() && files_.contains(path.archive().text())) return files_.at(path.archive().text());
  for (const std::string& start : {path.text() + "/", path.text() + "!", std::string(parent_path(path.text())) + "/"}) {
    const auto next = files_.lower_bound(start);
    if (next != files_.end() && next->first.starts_with(start)) return next->second;
  }
  return nullptr;
}

std::vector<SupportLimit> LimitNames::limits_of(const Finding& finding, SupportStatus status) const {
  if (finding.paths.empty()) return {{.name = finding.message, .code = finding.code, .status = status}};
  std::vector<SupportLimit> limits;
  for (const ShownPath& path : finding.paths) {
    const InventoryFile* file = file_near(path);
    SupportLimit limit{path, file != nullptr ? package_of(*file) : "", finding.lost_part, finding.code, status};
    if (limit.name.empty() && (is_root_ || packages_.size() > 1)) limit.name = limit.package;
    if (limit.name.empty()) limit.name = familiar_name(path, file);
    limits.push_back(std::move(limit));
  }
  return limits;
}

}  // namespace gfxcheck
