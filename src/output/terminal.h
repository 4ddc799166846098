// The pieces of the text format that every command shares.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "findings/finding.h"
#include "output/shown_finding.h"

namespace gfxcheck {

/// Colours text, or doesn't. Each call also makes its text printable.
struct Style {
  bool colour = false;
  /// The column at which sentences wrap; 0 for none.
  size_t width = 0;
  /// Leave nothing out and shorten nothing.
  bool verbose = false;

  std::string bold(std::string_view text) const { return paint("1", text); }
  std::string dim(std::string_view text) const { return paint("2", text); }
  std::string of(Severity severity, std::string_view text) const;
  std::string of(Verdict verdict, std::string_view text) const;

 private:
  std::string paint(std::string_view attributes, std::string_view text) const;
};

/// "PASS", "UNKNOWN" or "FAIL".
std::string_view verdict_word(Verdict verdict);

/// The printable `lead`, then the raw `text`, wrapped so that it stays clear of the lead's columns.
std::string hanging_line(std::string_view lead, std::string_view text, const Style& style);

/// "FAIL  SENTENCE  MORE". `more` names a command, and so gets a line of its own rather than be broken.
std::string verdict_lines(Verdict verdict, std::string_view sentence, std::string_view more, const Style& style);

/// "  label       text\n"
std::string labelled_line(std::string_view label, std::string_view text, const Style& style);

/// The headline and its labelled lines.
std::string finding_text(const Finding& finding, const Style& style);
std::string finding_text(const ShownFinding& finding, const Style& style);

/// "Settings: gfxcheck.toml\n", or nothing for an empty path.
std::string settings_line(const std::string& config);

/// Aligns printable cells, which may be coloured, in columns. Each row ends with a newline. With a `width`, the last
/// column wraps.
std::string table_text(const std::vector<std::vector<std::string>>& rows, std::string_view indent = {},
                       size_t width = 0);
/// The same under a row of headings.
std::string headed_table(std::vector<std::vector<std::string>> rows, const Style& style);

}  // namespace gfxcheck
