#pragma once

#include <functional>
#include <optional>
#include <string>

#include "inventory/packages/package.h"
#include "io/bytes.h"

namespace gfxcheck {

/// What an archive's own table says of a member.
struct ArchiveEntry {
  std::string name;
  NodeKind kind = NodeKind::File;
  std::string link;
  bool is_hard_link = false;
  std::optional<uint64_t> size;
  /// If it can be read where it lies, in any order and from several threads.
  std::optional<Bytes> content;
};

using EntryVisitor = std::function<void(const ArchiveEntry&)>;

}  // namespace gfxcheck
