#include "triage/prose.h"

#include <algorithm>

#include "support/text.h"

namespace gfxcheck::triage {
namespace {

constinit const Pattern kClauseEnd{R"([.!?;] |,? (?:but|while|whereas|although|though|yet|until|and now) )"};
constinit const Pattern kWorks{
    R"(\b(?:work(?:s|ed|ing)|fine|ran|runs (?:well|for me)|passes|unaffected|no (?:trouble|problem|crash|error)s?)\b)"};
constinit const Pattern kTrouble{
    R"(n't\b|\b(?:not|never|no longer|stopped|only|fail\w*|crash(?:es|ed)|dies|broke\w*|segfault\w*)\b)"};
constinit const Pattern kSomebodyElse{
    R"(\b(?:friend|colleague|(?:an)?other (?:machine|pc|computer|system|issue|thread)|used to)\b|#\d+ \()"};
constinit const Pattern kReplaced{
    R"(\b(?:(?:\w+ed|went|\w+ing|upgrade|update) from|swapped|replaced|instead of|rather than|unlike) )"
    R"((?:\w+ )?(?:rocm ?)?$)"};
constinit const Pattern kDenial{R"(\b(?:not (?:a duplicate|the (?:same|usual))|unlike|unrelated to|rather than)\b)"
                                R"(|(?:n't|\bnot|never|no longer) (?:get|see|print|hit)\w* (?:\w+ ){0,3}\W?$)"};
constinit const Pattern kDeniedJustBefore{R"((?:\bno|\bnot|n't|\bwithout)(?: an?| the| any)? \W?$)"};
constinit const Pattern kMovedOn{
    R"(\b(?:fixed|solved|resolved|got past) (?:that|this|it)\b|\bnow (?:i|it) (?:get|fail|say|show)|\bnew error)"};
constinit const Pattern kGone{
    R"(\b(?:(?:is|are|was) (?:gone|fixed|solved)|went away|no longer (?:appears|happens))\b)"};

}  // namespace

std::string_view text_before(Place place, size_t length) {
  const size_t taken = std::min(place.offset, length);
  return std::string_view(place.line->folded).substr(place.offset - taken, taken);
}

std::string_view clause_at(Place place) {
  constexpr size_t kReach = 200;
  const std::string_view before = text_before(place, kReach);
  const std::string_view near = std::string_view(place.line->folded).substr(place.offset - before.size(), 2 * kReach);
  size_t start = 0;
  for (const auto& end : kClauseEnd.find_all(near)) {
    const size_t at = offset_in(near, end[0]);
    if (at >= before.size()) return near.substr(start, at - start);
    start = at + end[0].size();
  }
  return near.substr(start);
}

bool is_in_quotes(Place place) {
  const std::string_view before = text_before(place, place.offset);
  return std::ranges::count(before, '`') % 2 == 1 || std::ranges::count(before, '"') % 2 == 1;
}

bool says_it_works(std::string_view clause) { return kWorks.in(clause) && !kTrouble.in(clause); }

bool moves_on(const Line& line) { return !line.fenced && kMovedOn.in(line.folded) && !contains(line.folded, "n't"); }

bool is_elsewhere(Place place) {
  const std::string_view clause = clause_at(place);
  return says_it_works(clause) || kSomebodyElse.in(clause) || kReplaced.in(text_before(place, 40));
}

bool is_ruled_out(Place place) {
  const std::string_view clause = clause_at(place);
  const size_t start = offset_in(place.line->folded, clause);
  const std::string_view before = clause.substr(0, place.offset - std::min(start, place.offset));
  // After a colon comes what was printed: "I don't get an image: HIP error". One inside quotes is the message's own.
  const std::string_view said = is_in_quotes(place) ? before.substr(0, before.find_last_of("`\"")) : before;
  const std::string_view unbroken = said.substr(said.rfind(':') + 1);
  return kDenial.in(unbroken) || kDeniedJustBefore.in(said) || kGone.in(clause.substr(before.size()));
}

}  // namespace gfxcheck::triage
