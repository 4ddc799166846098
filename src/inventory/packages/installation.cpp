#include "inventory/packages/installation.h"

#include <algorithm>

namespace gfxcheck {
namespace {

bool holds_gpu_code(const Member& member) { return member.examined && member.examined->contents.has_gpu_code(); }

/// Packages for related GPUs may each bring a copy of one kernel file, and still be meant to go together.
bool are_other_builds(const Member& one, const Member& other) {
  return one.size != other.size || one.examined->contents.host || other.examined->contents.host;
}

}  // namespace

Installation::Installation(std::vector<NamedPackage> packages)
    : packages_(std::move(packages)), groups_(packages_.size()), group_sizes_(packages_.size()) {
  for (size_t index = 0; index < packages_.size(); ++index) {
    groups_[index] = index;
    for (const auto& [path, member] : packages_[index].package->members) entries_.push_back({path, &member, index});
  }
  std::ranges::sort(entries_, [&](const Entry& one, const Entry& other) {
    const int order = one.path.compare(other.path);
    return order != 0 ? order < 0 : packages_[one.package].shown < packages_[other.package].shown;
  });
  find_rivals_by_name();
  find_rivals_by_path();
  for (size_t index = 0; index < packages_.size(); ++index) {
    groups_[index] = group_of(index);
    ++group_sizes_[groups_[index]];
  }
  if (std::ranges::count(group_sizes_, packages_.size()) == 1) entries_ = {};
}

std::span<const Installation::Entry> Installation::from(std::string_view path) const {
  return {std::ranges::lower_bound(entries_, path, {}, &Entry::path), entries_.end()};
}

size_t Installation::group_of(size_t index) {
  while (groups_[index] != index) {
    groups_[index] = groups_[groups_[index]];
    index = groups_[index];
  }
  return index;
}

void Installation::make_rivals(size_t one, size_t other) {
  const size_t group = group_of(one);
  groups_[group_of(other)] = group;
}

void Installation::find_rivals_by_name() {
  std::map<std::string_view, size_t> first_of_name;
  for (size_t index = 0; index < packages_.size(); ++index) {
    make_rivals(first_of_name.try_emplace(packages_[index].package->id->name, index).first->second, index);
  }
}

void Installation::find_rivals_by_path() {
  const Entry* first = nullptr;
  for (const Entry& entry : entries_) {
    if (!holds_gpu_code(*entry.member)) continue;
    if (first == nullptr || first->path != entry.path) {
      first = &entry;
    } else if (are_other_builds(*first->member, *entry.member)) {
      make_rivals(first->package, entry.package);
    }
  }
}

}  // namespace gfxcheck
