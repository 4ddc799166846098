#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "container/read_plan.h"
#include "inventory/packages/package.h"

namespace gfxcheck {

/// Fills a package's members as unpacking would: a later one replaces an earlier one of the same path. Members may be
/// put off and then read in parallel, with the same result.
class MemberList {
 public:
  explicit MemberList(Package& package) : package_(package) {}

  void add(const std::string& path, Member member);
  void add_later(const std::string& path, uint64_t size, std::function<Member()> read);
  void add_hard_link(const std::string& path, const std::string& target);
  /// cpio stores the content with the last of a file's names, and this gives it to the others.
  void add_last_name(const std::string& path, const std::string& first_name, const Member& member);

  /// Reads the members that were put off. The first damage becomes a problem of the package; a limit is thrown.
  void finish(const ReadPlan& plan);

 private:
  Package& package_;
  std::vector<std::function<Member()>> reads_;
  std::vector<uint64_t> sizes_;
  /// From a path to an index into `reads_`.
  std::map<std::string, size_t> waiting_;
  /// From a file's first name to its others.
  std::multimap<std::string, std::string> other_names_;
};

}  // namespace gfxcheck
