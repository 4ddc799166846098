// A whole table at once: `explain findings`, `explain gpus` and `explain releases`.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "commands/explain/explanation.h"

namespace gfxcheck {

struct Reference {
  std::string_view name;
  std::vector<Topic> (*topics)();
  /// One line for each topic.
  std::string (*overview)();
  /// The Markdown of docs/NAME.md, below its first comment.
  std::string (*page)();
};

std::span<const Reference> all_references();

std::string reference_markdown(const Reference& reference);

}  // namespace gfxcheck
