// The finding codes that `check`, `doctor` and `triage` share, each with the page that `explain` prints.
#pragma once

#include <span>
#include <string_view>

#include "findings/finding.h"

namespace gfxcheck {

struct CatalogueEntry {
  Code code = Code::NotChecked;
  std::string_view name;
  std::string_view summary;
  /// Paragraphs that read as plain text and as Markdown.
  std::string_view page;
  /// An error of this code means "could not tell" rather than "will not load".
  bool incomplete = false;
};

std::span<const CatalogueEntry> catalogue();
const CatalogueEntry& entry_for(Code code);
const CatalogueEntry* find_code(std::string_view name);

inline std::string_view to_string(Code code) { return entry_for(code).name; }

/// Where a variable goes in a shell, a systemd unit and Docker.
std::string how_to_set(std::string_view assignment);

}  // namespace gfxcheck
