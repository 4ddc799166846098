#include "machine/pasted_text.h"

#include <algorithm>
#include <map>
#include <set>

#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

struct Respelling {
  std::string_view pasted;
  std::string_view plain;
};

// What browsers, mail programs and word processors put in, and the marks of files joined with cat.
constexpr Respelling kRespellings[] = {
    {"\u00a0", " "},  {"\u202f", " "}, {"\u3000", " "}, {"&nbsp;", " "},  {"\u200b", ""},   {"\ufeff", ""},
    {"\u2018", "'"},  {"\u2019", "'"}, {"&#39;", "'"},  {"\u201c", "\""}, {"\u201d", "\""}, {"&quot;", "\""},
    {"\u2014", "--"}, {"\u2011", "-"}, {"\u2013", "-"}, {"\u2212", "-"},  {"\uff1a", ":"},  {"&gt;", ">"},
    {"&lt;", "<"},    {"\u2122", ""},  {"\u00ae", ""},
};

// Of a colour or a cursor movement at the start of `text`.
size_t escape_length(std::string_view text) {
  const size_t last = text.find_first_not_of("0123456789;:?", 2);
  return last == std::string_view::npos ? text.size() : last + (is_letter(text[last]) ? 1 : 0);
}

std::string plain_text(std::string_view text) {
  const auto may_be_odd = [](char c) { return c == '\x1b' || c == '&' || static_cast<unsigned char>(c) >= 0xc2; };
  std::string plain;
  while (true) {
    const auto ordinary = static_cast<size_t>(std::ranges::find_if(text, may_be_odd) - text.begin());
    plain += text.substr(0, ordinary);
    text.remove_prefix(ordinary);
    if (text.empty()) return plain;
    const auto starts_here = [&](const Respelling& row) { return text.starts_with(row.pasted); };
    if (text.starts_with("\x1b[")) {
      text.remove_prefix(escape_length(text));
    } else if (const Respelling* row = find_where(kRespellings, starts_here)) {
      plain += row->plain;
      text.remove_prefix(row->pasted.size());
    } else {
      plain += text.front();
      text.remove_prefix(1);
    }
  }
}

// Markdown's source has HSA\_XNACK. In a line with other backslashes, one before an underscore is part of a path.
std::string without_markdown_escapes(std::string text) {
  if (!contains(text, "\\_")) return text;
  std::string unescaped = replace_all(text, "\\_", "_");
  return contains(unescaped, "\\") ? text : unescaped;
}

// The word before a line's first colon, if it could be a task's number or a host's name.
std::string_view first_word(std::string_view line) {
  const size_t colon = line.find(':');
  if (colon == std::string_view::npos || (colon + 1 < line.size() && line[colon + 1] != ' ')) return {};
  const std::string_view word = line.substr(0, colon);
  const auto fits = [](char c) { return is_alphanumeric(c) || c == '.' || c == '-' || c == '_'; };
  return std::ranges::all_of(word, fits) ? word : std::string_view();
}

std::string_view after(std::string_view word, std::string_view line) { return trim(line.substr(word.size() + 1)); }

// A number is a label once some number repeats, unlike those of `grep -n`. A name has to open a description as well.
std::set<std::string_view> labels_in(const std::vector<std::string>& lines) {
  std::map<std::string_view, size_t> uses;
  std::set<std::string_view> openers;
  bool numbers_repeat = false;
  for (const std::string_view line : lines) {
    const std::string_view word = first_word(line);
    if (word.empty()) continue;
    if (++uses[word] > 1 && parse_unsigned(word)) numbers_repeat = true;
    if (after(word, line) == "{" || after(word, line) == "Agent 1") openers.insert(word);
  }
  std::set<std::string_view> labels;
  for (const auto& [word, count] : uses) {
    if (parse_unsigned(word) ? numbers_repeat : count > 1 && openers.contains(word)) labels.insert(word);
  }
  return labels;
}

}  // namespace

PastedLine clean_pasted_line(std::string_view raw) {
  const std::string plain = without_markdown_escapes(plain_text(raw));
  const std::string_view marks = std::string_view(plain).substr(0, plain.find_first_not_of("> \t"));
  return {std::string(trim(std::string_view(plain).substr(marks.size()))),
          static_cast<int>(std::ranges::count(marks, '>'))};
}

std::vector<Transcript> clean_pasted_text(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view raw : split(text, "\r\n")) {
    PastedLine line = clean_pasted_line(raw);
    if (!line.text.empty()) lines.push_back(std::move(line.text));
  }

  const auto labels = labels_in(lines);
  std::vector<Transcript> transcripts;
  std::map<std::string_view, size_t> positions;
  for (const std::string_view line : lines) {
    const std::string_view label = labels.contains(first_word(line)) ? first_word(line) : "";
    const auto [position, is_new] = positions.emplace(label, transcripts.size());
    if (is_new) transcripts.push_back({std::string(label)});
    transcripts[position->second].lines.emplace_back(label.empty() ? line : after(label, line));
  }
  return transcripts;
}

}  // namespace gfxcheck
