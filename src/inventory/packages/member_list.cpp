#include "inventory/packages/member_list.h"

#include "inventory/packages/largest_first.h"

namespace gfxcheck {

void MemberList::add(const std::string& path, Member member) {
  waiting_.erase(path);
  // Archives are often sorted.
  package_.members.insert_or_assign(package_.members.end(), path, std::move(member));
}

void MemberList::add_later(const std::string& path, uint64_t size, std::function<Member()> read) {
  waiting_[path] = reads_.size();
  reads_.push_back(std::move(read));
  sizes_.push_back(size);
}

void MemberList::add_hard_link(const std::string& path, const std::string& target) {
  other_names_.emplace(target, path);
  if (const auto later = waiting_.find(target); later != waiting_.end()) {
    waiting_[path] = later->second;
  } else if (const auto known = package_.members.find(target); known != package_.members.end()) {
    add(path, known->second);
  } else {
    // In an image, its target may be in a layer below.
    add(path, {.kind = NodeKind::Link, .text = target});
  }
}

void MemberList::add_last_name(const std::string& path, const std::string& first_name, const Member& member) {
  add(path, member);
  add(first_name, member);
  for (auto [name, end] = other_names_.equal_range(first_name); name != end; ++name) add(name->second, member);
  other_names_.erase(first_name);
}

void MemberList::finish(const ReadPlan& plan) {
  std::vector<Member> members(reads_.size());
  std::vector<std::unique_ptr<Problem>> problems(reads_.size());
  const std::vector<size_t> order = largest_first(sizes_);
  plan.for_each(order.size(), [&](size_t turn) {
    const size_t index = order[turn];
    try {
      members[index] = std::exchange(reads_[index], nullptr)();
    } catch (const InputError& error) {
      if (error.kind() == Problem::Kind::Limit) throw;
      problems[index] = std::make_unique<Problem>(error.problem());
    }
  });
  for (const auto& [path, index] : waiting_) package_.members[path] = members[index];
  const auto first = std::ranges::find_if(problems, [](const auto& problem) { return problem != nullptr; });
  if (first != problems.end()) package_.problems.push_back(**first);
}

}  // namespace gfxcheck
