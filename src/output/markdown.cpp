#include "output/markdown.h"

#include <algorithm>

#include "support/printable.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

// Markup is ruled out by structure, but renderers differ, and some paste HTML through before they look for code.
std::string without_markup(std::string_view text) {
  std::string result;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool opens_tag = text[at] == '<' && at + 1 < text.size() &&
                           (is_letter(text[at + 1]) || text[at + 1] == '/' || text[at + 1] == '!');
    result += opens_tag ? "\u2039" : std::string(1, text[at]);
  }
  return result;
}

std::string fence_for(std::string_view text, size_t shortest) {
  size_t longest = 0;
  size_t run = 0;
  for (const char c : text) longest = std::max(longest, run = c == '`' ? run + 1 : 0);
  std::string fence(std::max(longest + 1, shortest), '`');
  return fence;
}

}  // namespace

std::string markdown_code(std::string_view text) {
  if (text.empty()) return {};
  const std::string shown = without_markup(printable(text));
  const std::string fence = fence_for(shown, 1);
  const char* padding = fence.size() > 1 ? " " : "";
  return fence + padding + shown + padding + fence;
}

std::string markdown_cell(std::string_view text) {
  // Written as a hex escape: `\|` would come undone after a backslash of the input's.
  return markdown_code(replace_all(text, "|", "\\x7c"));
}

std::string markdown_block(std::string_view printable_lines) {
  const std::string fence = fence_for(printable_lines, 3);
  return fence + "text\n" + without_markup(printable_lines) + (printable_lines.ends_with('\n') ? "" : "\n") + fence +
         "\n";
}

}  // namespace gfxcheck
