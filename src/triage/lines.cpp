#include "triage/lines.h"

#include <algorithm>

#include "machine/pasted_text.h"
#include "support/text.h"

namespace gfxcheck::triage {
namespace {

constexpr size_t kLinesKeptWhole = 2000;
constexpr size_t kLaterLinesPerMessage = 20;
constexpr size_t kLaterLinesPerTopic = 500;
constexpr size_t kLongestPart = 4096;
constexpr size_t kOverlap = 512;

// What a line past the start must hold, if it has no message: a GPU, a release, a variable, or a part of a thread.
constexpr const char* kTopics[] = {
    R"(name: +gfx|device \d+:|gfx major/minor|^gpu\b)",
    R"(gfx\d)",
    R"(radeon|instinct|\brx ?\d|ryzen)",
    R"(\brocm[ :]+(?:version\W+)?\d|\+rocm\d)",
    R"(hsa_override|_visible_devices|hsa_xnack)",
    R"(^```)",
    R"(^author:| commented\b|^#+ )",
};

const std::vector<const Signature*>& indexed_signatures() {
  static const std::vector<const Signature*> signatures = all_signatures();
  return signatures;
}

// The signatures, then the topics.
const PatternSet& line_patterns() {
  static const PatternSet set = [] {
    std::vector<const char*> sources;
    for (const Signature* signature : indexed_signatures()) sources.push_back(signature->pattern.source());
    sources.insert(sources.end(), std::begin(kTopics), std::end(kTopics));
    return PatternSet(sources);
  }();
  return set;
}

// Just after a separator shortly before `at`, so that no name or number is cut in two.
size_t word_start_before(std::string_view text, size_t at) {
  const size_t from = at - kOverlap / 2;
  const size_t separator = text.substr(from, at - from).find_last_of(" \t,;");
  return separator == std::string_view::npos ? at : from + separator + 1;
}

}  // namespace

LineReader::LineReader() : kept_(indexed_signatures().size() + std::size(kTopics)) {}

void LineReader::feed(std::string_view text) {
  while (!text.empty()) {
    const auto* end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
    const auto length = static_cast<size_t>(end - text.begin());
    extend_line(text.substr(0, length));
    if (length > 0) after_carriage_return_ = false;
    if (length == text.size()) return;
    add(pending_);
    pending_.clear();
    if (*end == '\r' || !after_carriage_return_) ++number_;
    after_carriage_return_ = *end == '\r';
    text.remove_prefix(length + 1);
  }
}

std::vector<Line> LineReader::finish() && {
  add(pending_);
  return std::move(lines_);
}

void LineReader::extend_line(std::string_view text) {
  while (pending_.size() + text.size() > kLongestPart) {
    const size_t taken = kLongestPart - pending_.size();
    pending_ += text.substr(0, taken);
    text.remove_prefix(taken);
    const size_t end = word_start_before(pending_, kLongestPart);
    add(std::string_view(pending_).substr(0, end));
    pending_.erase(0, word_start_before(pending_, end - kOverlap));
  }
  pending_ += text;
}

void LineReader::add(std::string_view raw) {
  PastedLine pasted = clean_pasted_line(raw);
  if (pasted.text.empty()) return;
  std::ranges::replace(pasted.text, '\t', ' ');
  // Three marks are Python's prompt, or a linker's.
  Line line{.number = number_, .text = std::move(pasted.text), .quoted = pasted.quote_depth % 3 != 0};
  line.folded = lowercase(line.text);
  const std::vector<int> matches = line_patterns().matching(line.folded);
  for (const size_t match : matches) {
    if (match < indexed_signatures().size()) line.signatures.push_back(indexed_signatures()[match]);
  }
  if (lines_.size() < kLinesKeptWhole || is_worth_keeping(line, matches)) lines_.push_back(std::move(line));
}

bool LineReader::is_worth_keeping(const Line& line, const std::vector<int>& matches) {
  const auto is_harmless = [](const Signature* signature) { return signature->meaning.level == Level::Harmless; };
  if (std::ranges::any_of(line.signatures, is_harmless)) return false;
  bool worth = false;
  for (const size_t match : matches) {
    const size_t most = match < indexed_signatures().size() ? kLaterLinesPerMessage : kLaterLinesPerTopic;
    if (kept_[match]++ < most) worth = true;
  }
  return worth;
}

}  // namespace gfxcheck::triage
