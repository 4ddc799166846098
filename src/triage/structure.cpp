#include "triage/structure.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "support/ranges.h"
#include "support/text.h"
#include "triage/own_output.h"

namespace gfxcheck::triage {
namespace {

// How gh, GitHub's pages, mail and chat begin a post. The group is the author.
constinit const Pattern kPostHeadings[] = {
    R"(^author: +@?([\w\[\]-]+)$)",
    R"(^\W{0,6}([\w\[\]-]+)\W{0,3}(?: \(\w+\))? (?:commented\b|replied\b|opened (?:this issue|on)\b|wrote:$))",
    R"(^[#*= -]*(?:comment|reply) (?:#?\d+\W*)?(?:by|from) \W*([a-z][\w-]*))",
    R"(^[#*= -]*(?:comment|reply) #?\d+\W*([a-z][\w-]*)?)",
    R"(^on .* ([\w.@-]+)\W? wrote:$)",
    R"(^[#*= -]*@([\w-]+)\W*(?:\(.*\)\W*)?$)",
};
constinit const Pattern kNameInBrackets{R"(^\[([a-z][\w-]*)\]:?$)"};
// Cuts in a log, and the sections of configuration files, look like names in brackets.
constinit const Pattern kNoName{R"(^(?:snip\w*|screenshot|image|truncated|omitted|log|unit|service|install|info)$)"};
constinit const Pattern kMeToo{
    R"(^(?:(?:i have|i'm having|i get|getting) the )?same (?:here|(?:issue|problem|error) (?:here|for me|on|with)))"
    R"(|^me too)"};

constinit const Pattern kLogShape{
    R"(^\S*\d\d:\d\d:\d\d|^\w{3} +\d+ \d\d:|^\[|^:\d:|^/\w|^\$ |^#\d)"
    R"(|^[^\s("]*(?:error|warning|exception)\b\S*:|^[^\s("]+ error:|\blevel=|^\S+\.(?:cc|cpp|cu|go):\d)"};
constinit const Pattern kCommonWord{
    R"(\b(?:i|my|we|our|it|the|a|an|this|that|and|but|so|when|with|is|are|was|has|have|gets?|gives?|says?|you)\b)"};
// A statement, a comment or a call that prints.
constinit const Pattern kSourceShapes[] = {
    R"(^(?:raise|throw|return|assert|case|if|elif|except|catch|@error|@warn|#define|#error)\b.*["(:;{])",
    R"(^//|^/\*|^\* .*\*/|^[\w:.>-]*(?:print\w*|log\w*|warn\w*|error\w*|errorf|panic!?|abort)\([^)]|<< *")",
    R"(^[+-]? *[\w:.\[\]<>* ]+ [=!:]?= .*["'].*["']|["\w)];$|\) *\{$)",
};
constinit const Pattern kFieldHeading{R"(^#{1,4} +\**([a-z][a-z /]*)\W*$|^\*\*([a-z][a-z /]*):?\*\*:?$)"};

bool is_fence(const Line& line) { return line.text.starts_with("```") && !contains(line.text.substr(3), "`"); }

std::optional<std::string> name_in_brackets(const Line& line) {
  const auto match = line.text.starts_with('[') ? kNameInBrackets.find(line.folded) : std::nullopt;
  if (!match || kNoName.in((*match)[1])) return std::nullopt;
  return std::string((*match)[1]);
}

bool heads_posts_with_brackets(const std::vector<Line>& lines) {
  return std::ranges::count_if(lines, [](const Line& line) { return name_in_brackets(line).has_value(); }) > 1;
}

std::optional<std::string> author_in(const Line& line, bool brackets) {
  if (line.quoted) return std::nullopt;
  for (const Pattern& heading : kPostHeadings) {
    if (const auto match = heading.find(line.folded)) return std::string((*match)[1]);
  }
  return brackets ? name_in_brackets(line) : std::nullopt;
}

// Before the first post's own heading come only a title and a few headers.
bool is_only_a_title(const std::vector<Line>& lines, const Line& heading) {
  return lines.size() <= (heading.folded.starts_with("author:") ? 3U : 1U);
}

std::vector<Contribution> split_by_author(std::vector<Line> lines) {
  const bool brackets = heads_posts_with_brackets(lines);
  std::vector<Contribution> people(1);
  size_t current = 0;
  bool has_headings = false;
  for (Line& line : lines) {
    if (const auto author = author_in(line, brackets)) {
      const auto known = std::ranges::find(people, *author, &Contribution::author);
      if (!has_headings && people.size() == 1 && is_only_a_title(people.front().lines, line)) {
        people.front().author = *author;
      } else if (!author->empty() && known != people.end()) {
        current = static_cast<size_t>(known - people.begin());
        ++known->posts;
      } else {
        current = people.size();
        people.push_back({*author});
      }
      has_headings = true;
      continue;
    }
    if (!has_headings && !people[current].lines.empty() && kMeToo.in(line.folded)) {
      current = people.size();
      people.emplace_back();
    }
    // In a reply, quoted lines are somebody else's.
    const bool is_reply = current > 0 || people[current].posts > 1;
    if (!line.quoted || !is_reply) people[current].lines.push_back(std::move(line));
  }
  return people;
}

LineKind kind_of(const Line& line, bool in_fence) {
  const std::string_view text = line.folded;
  if (!in_fence && kFieldHeading.in(text)) return LineKind::Heading;
  if (is_log_record(line)) return LineKind::Output;
  const auto is_prose = [&](std::string_view part) { return !in_fence && kCommonWord.find_all(part).size() >= 2; };
  // Source code has its sentences in strings and comments.
  const bool opens_sentence =
      (!in_fence && line.text.front() != text.front()) || is_prose(text.substr(0, text.find_first_of("\"/*")));
  const auto fits = [&](const Pattern& shape) { return shape.in(text); };
  if (!opens_sentence && std::ranges::any_of(kSourceShapes, fits)) return LineKind::SourceCode;
  return is_prose(text) ? LineKind::Prose : LineKind::Output;
}

void mark_lines(std::vector<Line>& lines) {
  bool in_fence = false;
  std::string field;
  int block = 0;
  for (Line& line : lines) {
    if (is_fence(line)) {
      in_fence = !in_fence;
      continue;
    }
    line.fenced = in_fence;
    line.kind = kind_of(line, in_fence);
    line.field = std::exchange(field, {});
    if (const auto heading = line.kind == LineKind::Heading ? kFieldHeading.find(line.folded) : std::nullopt) {
      field = trim(std::string((*heading)[1]).append((*heading)[2]));
    }
    // The text of an error may read like a sentence, and must not part a log in two.
    const auto is_printed = [](const Signature* signature) { return signature->meaning.level >= Level::Ending; };
    const bool parts = line.kind == LineKind::Heading ||
                       (line.kind == LineKind::Prose && std::ranges::none_of(line.signatures, is_printed));
    line.block = parts ? ++block : block;
  }
}

}  // namespace

bool is_log_record(const Line& line) { return kLogShape.in(line.folded); }

std::vector<Contribution> read_structure(std::vector<Line> lines) {
  std::vector<Contribution> people = split_by_author(without_own_advice(std::move(lines)));
  for (Contribution& person : people) mark_lines(person.lines);
  return people;
}

}  // namespace gfxcheck::triage
