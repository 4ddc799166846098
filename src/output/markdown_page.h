// The pieces of a Markdown report. Each is bounded, so that the whole fits an issue comment (65,536 characters).
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "output/shown_finding.h"

namespace gfxcheck {

/// The heading with the verdict, and the sentence under it.
std::string markdown_verdict(std::string_view command, Verdict verdict, std::string_view sentence);

/// A cell for text from an input, of which a long one keeps its start and its end.
std::string markdown_short_cell(std::string_view text);

/// The first row is the heading, and the cells are Markdown already. Rows that don't fit are counted.
std::string markdown_table(const std::vector<std::vector<std::string>>& rows);

/// A block for each, as the text format shows it. Those that don't fit are counted.
std::string markdown_findings(const std::vector<ShownFinding>& findings);

/// A paragraph of text from inputs, "LABEL: a, b", or nothing if there are no items.
std::string markdown_list_line(std::string_view label, std::vector<std::string> items);

/// A paragraph that names the configuration, or nothing for an empty path.
std::string markdown_settings(const std::string& config);

}  // namespace gfxcheck
