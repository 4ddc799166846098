// Text from inputs, made inert for Markdown: no mention, link, HTML, emphasis or table break comes alive.
#pragma once

#include <string>
#include <string_view>

namespace gfxcheck {

/// A code span, safe in a paragraph or a list item.
std::string markdown_code(std::string_view text);
/// A code span that is safe in a table cell too.
std::string markdown_cell(std::string_view text);
/// A fenced block of printable lines, which no line can close.
std::string markdown_block(std::string_view printable_lines);

}  // namespace gfxcheck
