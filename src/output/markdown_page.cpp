#include "output/markdown_page.h"

#include <fmt/core.h>

#include <algorithm>

#include "output/markdown.h"
#include "output/terminal.h"
#include "support/printable.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr size_t kLongestCell = 140;
constexpr size_t kLongestLine = 600;
constexpr size_t kMostRows = 60;
constexpr size_t kTableBytes = 12'000;
constexpr size_t kFindingsBytes = 24'000;

std::string shortened(std::string_view raw, size_t longest) {
  std::string text = printable(raw);
  if (text.size() <= longest) return text;
  const auto whole_character = [&](size_t at) {
    while ((static_cast<unsigned char>(text[at]) & 0xc0U) == 0x80) --at;
    return at;
  };
  return text.substr(0, whole_character(longest / 3)) + "..." +
         text.substr(whole_character(text.size() - longest * 2 / 3));
}

std::string left_out(size_t count, std::string_view noun) {
  return count == 0 ? "" : fmt::format("\nNot shown: {}. The text and JSON formats have all.\n", counted(count, noun));
}

std::string row_text(const std::vector<std::string>& cells) { return "| " + join(cells, " | ") + " |\n"; }

}  // namespace

std::string markdown_verdict(std::string_view command, Verdict verdict, std::string_view sentence) {
  const bool plain = std::ranges::all_of(sentence, [](char c) { return is_alphanumeric(c) || c == ' ' || c == ','; });
  const std::string shown = shortened(sentence, kLongestLine);
  return fmt::format("### {}: {}\n\n{}", command, verdict_word(verdict),
                     plain && !shown.starts_with(' ') ? shown + ".\n" : markdown_block(shown));
}

std::string markdown_short_cell(std::string_view text) { return markdown_cell(shortened(text, kLongestCell)); }

std::string markdown_table(const std::vector<std::vector<std::string>>& rows) {
  if (rows.size() < 2) return {};
  std::string text = "\n" + row_text(rows[0]) + row_text(std::vector<std::string>(rows[0].size(), "---"));
  size_t next = 1;
  while (next < rows.size() && next <= kMostRows && text.size() < kTableBytes) text += row_text(rows[next++]);
  return text + left_out(rows.size() - next, "more row");
}

std::string markdown_findings(const std::vector<ShownFinding>& findings) {
  constexpr size_t kMostLines = 24;
  std::string text;
  size_t shown = 0;
  for (; shown < findings.size(); ++shown) {
    const std::string whole = finding_text(findings[shown], Style{});
    std::vector<std::string> lines;
    for (const std::string_view line : split(whole, "\n")) {
      if (!line.empty() && lines.size() < kMostLines) lines.push_back(shortened(line, kLongestLine));
    }
    const std::string block = "\n" + markdown_block(join(lines, "\n"));
    if (text.size() + block.size() > kFindingsBytes) break;
    text += block;
  }
  return text + left_out(findings.size() - shown, "more finding");
}

std::string markdown_list_line(std::string_view label, std::vector<std::string> items) {
  constexpr size_t kMostItems = 12;
  for (std::string& item : items) item = markdown_short_cell(item);
  return items.empty() ? "" : fmt::format("\n{}: {}\n", label, join_some(items, kMostItems));
}

std::string markdown_settings(const std::string& config) {
  return config.empty() ? "" : fmt::format("\nSettings: {}\n", markdown_code(config));
}

}  // namespace gfxcheck
