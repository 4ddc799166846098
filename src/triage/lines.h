// From text, in whatever pieces it arrives, to the lines that triage reads.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "triage/signature.h"

namespace gfxcheck::triage {

enum class LineKind {
  /// What a program printed or somebody typed at a prompt, and whatever is too short to tell.
  Output,
  Prose,
  SourceCode,
  /// The heading of an issue template's field.
  Heading,
};

struct Line {
  uint64_t number = 0;
  std::string text;
  /// In lower case, at the same offsets.
  std::string folded;
  bool quoted = false;
  bool fenced = false;
  /// Those whose pattern it holds, whether or not it is meant as a message.
  std::vector<const Signature*> signatures;
  LineKind kind = LineKind::Output;
  /// The heading of the template's field that it fills in, in lower case.
  std::string field;
  /// Lines of output with no prose or heading between them share a number.
  int block = 0;
  /// If it is a finding of gfxcheck's own, the fixes that stood under it.
  std::vector<std::string> pasted_fixes;
};

/// Where the text says something.
struct Place {
  const Line* line = nullptr;
  size_t offset = 0;
};

inline Place place_of(const Line& line, std::string_view folded_part) {
  return {&line, offset_in(line.folded, folded_part)};
}

/// Keeps the start of a text whole. Of the rest it keeps a bounded number of lines with a message or a fact, so that a
/// log of any size will do. A very long line becomes overlapping parts with one number.
class LineReader {
 public:
  LineReader();

  void feed(std::string_view text);
  std::vector<Line> finish() &&;

 private:
  void extend_line(std::string_view text);
  void add(std::string_view raw);
  bool is_worth_keeping(const Line& line, const std::vector<int>& matches);

  std::vector<Line> lines_;
  /// For each pattern, how many lines past the start were kept for it.
  std::vector<size_t> kept_;
  std::string pending_;
  uint64_t number_ = 1;
  bool after_carriage_return_ = false;
};

}  // namespace gfxcheck::triage
