// A program's output after it has been through a terminal, a cluster launcher and an issue tracker.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gfxcheck {

struct PastedLine {
  /// Trimmed, and without colours, `>` marks, and what browsers and word processors put in.
  std::string text;
  /// How many `>` marks it had.
  int quote_depth = 0;
};

PastedLine clean_pasted_line(std::string_view raw);

/// The lines that one process wrote, trimmed.
struct Transcript {
  /// What `srun --label`, pdsh or clush put before each line: a task's number or a host's name. Often empty.
  std::string label;
  std::vector<std::string> lines;
};

/// Cleans each line, drops the empty ones, and sorts labelled lines by their label.
std::vector<Transcript> clean_pasted_text(std::string_view text);

}  // namespace gfxcheck
