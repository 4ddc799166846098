#include "commands/diff/parts.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "support/paths.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

/// The length of the "-1a2b3c4d" that auditwheel puts into a library's name, if `rest` begins with one.
size_t hash_length(std::string_view rest) {
  constexpr size_t kLength = 9;
  return rest.starts_with('-') && rest.find_first_not_of("0123456789abcdef", 1) == kLength ? kLength : 0;
}

/// "pkg-1.2.0/libfoo-1a2b3c4d.so.6.4" is "pkg-/libfoo.so". A target's number is no version, and stays.
std::string without_versions(std::string_view path) {
  std::string result;
  while (!path.empty()) {
    size_t length = hash_length(path);
    if (length == 0 && path.starts_with("gfx")) {
      length = std::min(path.find_first_not_of("0123456789abcdef", 3), path.size());
      result += path.substr(0, length);
    } else if (length == 0) {
      length = 1;
      const bool in_version = is_digit(path[0]) || (path[0] == '.' && path.size() > 1 && is_digit(path[1]));
      if (!in_version) result += path[0];
    }
    path.remove_prefix(length);
  }
  return result;
}

using Naming = std::string (*)(const InventoryFile&);

/// Ever looser ways to tell that two files are one.
constexpr Naming kNamings[] = {
    [](const InventoryFile& file) { return file.relative_path; },
    [](const InventoryFile& file) {
      return join_path(without_versions(parent_path(file.relative_path)), base_name(file.relative_path));
    },
    [](const InventoryFile& file) { return without_versions(file.relative_path); },
    [](const InventoryFile& file) { return std::string(base_name(file.relative_path)); },
    [](const InventoryFile& file) { return without_versions(base_name(file.relative_path)); },
    [](const InventoryFile& file) { return file.named ? std::string() : file.relative_path; },
};

/// For each new file, the old one that it succeeds.
std::vector<std::optional<FileId>> pair_files(const Inventory& before, const Inventory& after) {
  std::vector<std::optional<FileId>> old_of(after.files.size());
  std::vector<bool> taken(before.files.size());
  for (const Naming naming : kNamings) {
    std::map<std::string, std::pair<std::vector<FileId>, std::vector<FileId>>> alike;
    for (FileId id = 0; id < taken.size(); ++id) {
      if (!taken[id]) alike[naming(before.files[id])].first.push_back(id);
    }
    for (FileId id = 0; id < old_of.size(); ++id) {
      if (!old_of[id]) alike[naming(after.files[id])].second.push_back(id);
    }
    for (const auto& [name, files] : alike) {
      const auto& [old_files, new_files] = files;
      for (size_t at = 0; old_files.size() == new_files.size() && at < old_files.size(); ++at) {
        old_of[new_files[at]] = old_files[at];
        taken[old_files[at]] = true;
      }
    }
  }
  return old_of;
}

std::set<std::string_view> kernel_names(const LoadUnit& unit) {
  std::set<std::string_view> names;
  for (const CodeObject& object : unit.objects) {
    if (!object.contents) continue;
    for (const Kernel& kernel : object.contents->kernels) names.insert(kernel.name);
  }
  return names;
}

/// For each new unit, the old one that it succeeds. Bundles have no names, and their order shifts as source files
/// come and go, so their kernels tell. A template's kernel can be in many, and then tells nothing.
std::vector<std::optional<size_t>> pair_units(const std::vector<LoadUnit>& before, const std::vector<LoadUnit>& after) {
  if (before.size() == 1 && after.size() == 1) return {0};
  std::map<std::string_view, std::optional<size_t>> home_of;
  for (size_t index = 0; index < before.size(); ++index) {
    for (const std::string_view name : kernel_names(before[index])) {
      if (const auto [at, is_new] = home_of.try_emplace(name, index); !is_new) at->second.reset();
    }
  }
  std::vector<std::optional<size_t>> old_of(after.size());
  for (size_t index = 0; index < after.size(); ++index) {
    const std::set<std::string_view> names = kernel_names(after[index]);
    for (const std::string_view name : names) {
      if (const auto home = home_of.find(name); !old_of[index] && home != home_of.end()) old_of[index] = home->second;
    }
    if (!old_of[index] && before.size() == after.size() && names == kernel_names(before[index])) old_of[index] = index;
  }
  return old_of;
}

std::string family_name(const InventoryFile& file, const FamilyTag& tag) {
  const std::string& path = file.path;
  const std::string_view below = std::string_view(path).substr(std::min(tag.folder.text().size(), path.size()));
  std::string_view folder = file.relative_path;
  folder.remove_suffix(std::min(below.size(), folder.size()));
  return without_versions(folder);
}

class Numbering {
 public:
  size_t count() const { return next_; }

  /// Every file and unit is a part of its own, until it is found to succeed another.
  Parts number_files(const Inventory& inventory) {
    Parts parts;
    for (const InventoryFile& file : inventory.files) {
      parts.of_file.push_back({next_++});
      for (PartId& unit : parts.of_unit.emplace_back(file.contents->units.size())) unit = next_++;
    }
    return parts;
  }

  /// Groups go by name: a family is the same one even if none of its files is.
  void number_groups(const Inventory& inventory, Parts& parts) {
    std::vector<std::string> folders(inventory.libraries.size());
    for (const InventoryFile& file : inventory.files) {
      if (file.library && !file.tags.empty()) folders[*file.library] = family_name(file, file.tags.front());
    }
    for (size_t index = 0; index < inventory.libraries.size(); ++index) {
      const KernelLibrary& library = inventory.libraries[index];
      const std::string place = library.owner ? std::to_string(parts.of_file[*library.owner][0]) : folders[index];
      parts.of_library.push_back(group(fmt::format("library {} {}", static_cast<int>(library.kind), place)));
    }
    for (FileId id = 0; id < inventory.files.size(); ++id) {
      const InventoryFile& file = inventory.files[id];
      for (const FamilyTag& tag : file.tags) parts.of_file[id].push_back(group("family " + family_name(file, tag)));
      if (file.library) parts.of_file[id].push_back(parts.of_library[*file.library]);
    }
  }

 private:
  PartId group(const std::string& name) {
    const auto [at, is_new] = groups_.try_emplace(name, next_);
    if (is_new) ++next_;
    return at->second;
  }

  PartId next_ = kWholeBuild + 1;
  std::map<std::string, PartId> groups_;
};

}  // namespace

MatchedParts match_parts(const Inventory& before, const Inventory& after) {
  Numbering numbering;
  MatchedParts parts{numbering.number_files(before), numbering.number_files(after)};
  std::vector<bool> succeeded(before.files.size());
  const std::vector<std::optional<FileId>> old_files = pair_files(before, after);
  for (FileId id = 0; id < old_files.size(); ++id) {
    if (!old_files[id]) continue;
    const FileId old_id = *old_files[id];
    succeeded[old_id] = after.files[id].contents->has_gpu_code();
    parts.after.of_file[id] = parts.before.of_file[old_id];
    const auto old_units = pair_units(before.files[old_id].contents->units, after.files[id].contents->units);
    for (size_t unit = 0; unit < old_units.size(); ++unit) {
      if (old_units[unit]) parts.after.of_unit[id][unit] = parts.before.of_unit[old_id][*old_units[unit]];
    }
  }
  numbering.number_groups(before, parts.before);
  numbering.number_groups(after, parts.after);
  parts.count = numbering.count();
  for (FileId id = 0; id < succeeded.size(); ++id) {
    if (!succeeded[id] && before.files[id].contents->has_gpu_code()) parts.files_gone.push_back(before.files[id].path);
  }
  std::ranges::sort(parts.files_gone);
  return parts;
}

}  // namespace gfxcheck
