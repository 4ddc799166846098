// What is in the files, with no judgement: the part that `list`, `extract` and `diff` share.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "findings/finding.h"
#include "inventory/inventory.h"

namespace gfxcheck {

struct ListedObject {
  const InventoryFile* file = nullptr;
  const LoadUnit* unit = nullptr;
  const CodeObject* object = nullptr;
  /// The unit's place in its file.
  size_t unit_index = 0;
  /// Where `extract` wrote it.
  std::string output;

  ShownPath path() const;
};

/// Where code is compressed together with other things, it is given its part in proportion.
struct CodeSize {
  size_t objects = 0;
  uint64_t size = 0;
  /// Its part of the files' size.
  uint64_t stored_size = 0;
  /// Its part of the size of the packages that hold the files, or else of the files'.
  uint64_t download_size = 0;

  CodeSize& operator+=(const CodeSize& more);
};

struct TargetTotal {
  TargetId target;
  CodeSize code;
  /// Whether one of the GPUs named runs it; nothing if none were.
  std::optional<bool> needed;
};

struct Listing {
  /// What the objects point into.
  std::shared_ptr<const Inventory> inventory;
  /// By path, then in file order.
  std::vector<ListedObject> objects;
  std::vector<TargetTotal> totals;
  std::vector<Finding> findings;
};

Listing make_listing(Inventory inventory);

/// "elf", "bitcode", "spirv" or "other".
std::string_view to_string(CodeObject::Format format);

/// Each item is a list as `--gpu` takes it. Throws UsageError.
std::vector<TargetId> named_targets(const std::vector<std::string>& lists);

bool runs_on_any(const TargetId& code, const std::vector<TargetId>& gpus);

/// In the processor table's order.
std::vector<TargetTotal> totals_by_target(std::span<const ListedObject> objects, const std::vector<TargetId>& gpus);

}  // namespace gfxcheck
