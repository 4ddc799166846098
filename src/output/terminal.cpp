#include "output/terminal.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "findings/catalogue.h"
#include "support/printable.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

/// Text that is squeezed into fewer columns is harder to read than text that the terminal breaks.
constexpr size_t kNarrowest = 20;

size_t display_width(std::string_view cell) {
  size_t width = 0;
  for (size_t at = 0; at < cell.size(); ++at) {
    if (cell[at] == '\x1b') {
      at = std::min(cell.find('m', at), cell.size());
    } else if ((static_cast<unsigned char>(cell[at]) & 0xc0U) != 0x80) {
      ++width;
    }
  }
  return width;
}

/// Breaks printable text that starts at one column, and goes on at another, between words. A path or an option is
/// never broken, so that it can be copied.
std::vector<std::string> wrap(std::string_view text, size_t first_column, size_t next_column, size_t width) {
  if (width < next_column + kNarrowest || first_column + display_width(text) <= width) return {std::string(text)};
  std::vector<std::string> lines;
  size_t column = first_column;
  for (const std::string_view word : split(text, " ")) {
    if (lines.empty()) {
      lines.emplace_back(word);
    } else if (column + 1 + display_width(word) <= width) {
      lines.back().append(" ").append(word);
      ++column;
    } else if (!word.empty()) {
      // What was harmless inside a line may be a runner's command at the start of one.
      lines.push_back(printable(word));
      column = next_column + lines.back().size() - word.size();
    }
    column += display_width(word);
  }
  return lines;
}

std::string hang(std::string_view lead, std::string_view printable_text, size_t width) {
  const size_t column = display_width(lead);
  return fmt::format("{}{}\n", lead,
                     join(wrap(printable_text, column, column, width), "\n" + std::string(column, ' ')));
}

/// Wraps the cell in its column, or under the row where the other cells leave it too little room.
std::string with_last_cell(std::string cells, std::string_view last, size_t width) {
  constexpr std::string_view kIndent = "    ";
  const size_t column = display_width(cells);
  const bool has_room = last.empty() || column + std::min(display_width(last), kNarrowest) <= width;
  cells = has_room ? hang(cells, last, width)
                   : cells.substr(0, cells.find_last_not_of(' ') + 1) + "\n" + hang(kIndent, printable(last), width);
  cells.pop_back();
  return cells;
}

}  // namespace

std::string Style::paint(std::string_view attributes, std::string_view text) const {
  return colour ? fmt::format("\x1b[{}m{}\x1b[0m", attributes, printable(text)) : printable(text);
}

std::string Style::of(Severity severity, std::string_view text) const {
  if (severity == Severity::Note) return paint("1;36", text);
  return paint(severity == Severity::Error ? "1;31" : "1;33", text);
}

std::string Style::of(Verdict verdict, std::string_view text) const {
  if (verdict == Verdict::Pass) return paint("1;32", text);
  return paint(verdict == Verdict::Fail ? "1;31" : "1;33", text);
}

std::string_view verdict_word(Verdict verdict) {
  constexpr std::array kWords{"PASS", "UNKNOWN", "FAIL"};
  return kWords.at(static_cast<size_t>(verdict));
}

std::string hanging_line(std::string_view lead, std::string_view text, const Style& style) {
  return hang(lead, printable(text), style.width);
}

std::string verdict_lines(Verdict verdict, std::string_view sentence, std::string_view more, const Style& style) {
  const std::string lead = style.of(verdict, verdict_word(verdict)) + "  ";
  if (more.empty()) return hanging_line(lead, sentence, style);
  std::string one_line = hanging_line(lead, fmt::format("{}  {}", sentence, more), Style{});
  if (style.width == 0 || display_width(trim(one_line)) <= style.width) return one_line;
  return hanging_line(lead, sentence, style) + hanging_line(std::string(display_width(lead), ' '), more, style);
}

std::string labelled_line(std::string_view label, std::string_view text, const Style& style) {
  return hanging_line(fmt::format("  {} ", style.dim(fmt::format("{:11}", label))), text, style);
}

std::string finding_text(const Finding& finding, const Style& style) {
  return finding_text(shown_finding(finding, style.verbose), style);
}

std::string finding_text(const ShownFinding& finding, const Style& style) {
  constexpr std::string_view kIndent = "    ";
  const std::string head = fmt::format("{}[{}]", severity_label(finding), to_string(finding.code));
  std::string text = style.of(finding.is_exempt ? Severity::Note : finding.severity, head) + ": ";
  for (const std::string& line : wrap(printable(finding.message), head.size() + 2, kIndent.size(), style.width)) {
    text += fmt::format("{}{}\n", text.ends_with('\n') ? kIndent : "", style.bold(line));
  }
  for (const Detail& line : finding.lines) text += labelled_line(line.label, line.text, style);
  return text;
}

std::string settings_line(const std::string& config) {
  return config.empty() ? "" : fmt::format("Settings: {}\n", printable(config));
}

std::string headed_table(std::vector<std::vector<std::string>> rows, const Style& style) {
  for (std::string& heading : rows.at(0)) heading = heading.empty() ? "" : style.dim(heading);
  return table_text(rows, "", style.width);
}

std::string table_text(const std::vector<std::vector<std::string>>& rows, std::string_view indent, size_t width) {
  // One very long cell must not push every other row's columns off the screen.
  constexpr size_t kWidestColumn = 60;
  std::vector<size_t> widths;
  for (const auto& row : rows) widths.resize(std::max(widths.size(), row.size()));
  for (const auto& row : rows) {
    for (size_t column = 0; column < std::min(row.size(), widths.size() - 1); ++column) {
      widths[column] = std::max(widths[column], std::min(display_width(row[column]), kWidestColumn));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    const size_t start = text.size();
    text += indent;
    for (size_t column = 0; column < row.size(); ++column) {
      const bool is_last = column + 1 == row.size();
      if (is_last && width > 0 && !contains(row[column], "\x1b")) {
        text.replace(start, std::string::npos, with_last_cell(text.substr(start), row[column], width));
      } else {
        text += row[column];
      }
      if (is_last) break;
      text.append(widths[column] - std::min(widths[column], display_width(row[column])) + 2, ' ');
    }
    text.resize(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace gfxcheck
