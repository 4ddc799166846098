#include "triage/pattern.h"

#include <re2/re2.h>
#include <re2/set.h>

#include <algorithm>
#include <stdexcept>
#include <string>

namespace gfxcheck::triage {
namespace {

// As Latin-1 every byte is a character, so a log need not be valid UTF-8.
RE2::Options byte_options() {
  constexpr int64_t kMostMemory = int64_t{24} << 20U;
  RE2::Options options(RE2::Latin1);
  options.set_max_mem(kMostMemory);
  return options;
}

}  // namespace

const RE2& Pattern::compiled() const {
  std::call_once(once_, [this] { compiled_ = new RE2(source_, byte_options()); });
  if (!compiled_->ok()) throw std::logic_error(std::string("bad pattern: ") + source_);
  return *compiled_;
}

bool Pattern::in(std::string_view text) const { return RE2::PartialMatch({text.data(), text.size()}, compiled()); }

std::optional<Pattern::Match> Pattern::find(std::string_view text, size_t from) const {
  std::array<re2::StringPiece, std::tuple_size_v<Match>> pieces;
  if (!compiled().Match({text.data(), text.size()}, from, text.size(), RE2::UNANCHORED, pieces.data(), pieces.size())) {
    return std::nullopt;
  }
  Match match;
  std::ranges::transform(pieces, match.begin(),
                         [](re2::StringPiece piece) { return std::string_view(piece.data(), piece.size()); });
  return match;
}

std::vector<Pattern::Match> Pattern::find_all(std::string_view text) const {
  std::vector<Match> matches;
  for (size_t from = 0; from < text.size();) {
    const auto match = find(text, from);
    if (!match) break;
    matches.push_back(*match);
    from = offset_in(text, match->front()) + std::max<size_t>(match->front().size(), 1);
  }
  return matches;
}

struct PatternSet::Compiled {
  RE2::Set set{byte_options(), RE2::UNANCHORED};
};

PatternSet::PatternSet(const std::vector<const char*>& sources) : compiled_(std::make_unique<Compiled>()) {
  for (const char* source : sources) {
    if (compiled_->set.Add(source, nullptr) < 0) throw std::logic_error(std::string("bad pattern: ") + source);
  }
  if (!compiled_->set.Compile()) throw std::logic_error("the patterns need too much memory");
}

PatternSet::~PatternSet() = default;

std::vector<int> PatternSet::matching(std::string_view text) const {
  std::vector<int> positions;
  compiled_->set.Match({text.data(), text.size()}, &positions);
  std::ranges::sort(positions);
  return positions;
}

}  // namespace gfxcheck::triage
