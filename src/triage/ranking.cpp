// There are no points. The message that tells most gives the candidates, and clues prove, reorder or exclude them. The
// first is likely only if that message was printed, and either a clue proves the cause or no other is left.
#include "triage/ranking.h"

#include <fmt/core.h>

#include <algorithm>

#include "findings/catalogue.h"
#include "machine/privacy.h"
#include "support/ranges.h"
#include "support/text.h"
#include "triage/advice.h"
#include "triage/clues.h"
#include "triage/steps.h"

namespace gfxcheck::triage {
namespace {

constexpr size_t kMostCauses = 4;

size_t character_start(std::string_view text, size_t at) {
  while (at > 0 && at < text.size() && (static_cast<unsigned char>(text[at]) & 0xc0U) == 0x80) --at;
  return at;
}

// Masked before it is cut, since half a secret is no longer recognised.
Evidence quote(Place place) {
  constexpr size_t kLongest = 260;
  constexpr size_t kLeadIn = 100;
  const std::string masked = Masker().line(place.line->text);
  if (masked.size() <= kLongest) return {place.line->number, masked};
  const size_t fact = Masker().line(place.line->text.substr(0, place.offset)).size();
  const size_t start = character_start(masked, std::min(fact - std::min(fact, kLeadIn), masked.size() - kLongest));
  const size_t end = character_start(masked, start + kLongest);
  return {place.line->number,
          (start > 0 ? "..." : "") + masked.substr(start, end - start) + (end < masked.size() ? "..." : "")};
}

// A lesser message with one cause speaks for it, if the deciding one allows that cause or tells nothing itself.
void add_clues_from_other_messages(const Facts& facts, std::vector<Clue>& clues) {
  for (const Message& message : facts.messages) {
    if (&message == facts.deciding || message.causes.size() == 0) continue;
    const Code code = *message.causes.begin();
    const bool fits = has(facts.deciding->causes, code) || facts.deciding->level <= Level::Ending;
    const bool conflicts = message.printed && message.level >= Level::Error && !go_together(*facts.deciding, message) &&
                           !go_together(message, *facts.deciding) && facts.deciding->level != Level::Finding;
    if (message.place.line == facts.deciding->place.line && facts.deciding->causes.size() == 1) continue;
    if (message.causes.size() == 1 && fits && message.level != Level::Ending) {
      const Bearing bearing = message.level == Level::Notice ? Bearing::Allows : Bearing::Suggests;
      clues.push_back({code, bearing, std::string(message.meaning().text), message.place});
    } else if (conflicts) {
      clues.push_back({code, Bearing::Allows, std::string(message.meaning().text), message.place});
    }
  }
}

// Another library in the reporter's process may still have these.
void add_clues_from_artifact(std::vector<Clue>& clues) {
  // A check weighs more than what the text merely doesn't show.
  std::erase_if(clues, [](const Clue& clue) { return clue.bearing == Bearing::Weakens; });
  for (const Code code : {TargetMissing, FeatureMismatch, CodeObjectVersion, UndefinedSymbol, InvalidCodeObject}) {
    std::erase_if(clues, [&](const Clue& clue) { return clue.code == code && clue.bearing < Bearing::Weakens; });
    clues.push_back({code, Bearing::Weakens, "the artifact loads there"});
  }
}

bool any_clue(const std::vector<Clue>& clues, Code code, Bearing bearing) {
  return std::ranges::any_of(clues, [&](const Clue& clue) { return clue.code == code && clue.bearing == bearing; });
}

std::vector<Code> candidates_of(const Message* deciding, const std::vector<Clue>& clues) {
  std::vector<Code> codes;
  const auto add_those_with = [&](Bearing bearing) {
    for (const Clue& clue : clues) {
      if (clue.bearing == bearing) add_unique(codes, clue.code);
    }
  };
  add_those_with(Bearing::Proves);
  // A message with one cause yields only to proof.
  if (deciding != nullptr && deciding->causes.size() == 1 && deciding->level >= Level::Reason) {
    add_unique(codes, *deciding->causes.begin());
  }
  add_those_with(Bearing::Suggests);
  const auto favoured = static_cast<std::ptrdiff_t>(codes.size());
  for (const Code code : deciding != nullptr ? deciding->causes : Causes{}) {
    if (!any_clue(clues, code, Bearing::Excludes)) add_unique(codes, code);
  }
  add_those_with(Bearing::Allows);
  std::stable_partition(codes.begin() + favoured, codes.end(),
                        [&](Code code) { return !any_clue(clues, code, Bearing::Weakens); });
  return codes;
}

bool is_decided(const Facts& facts, const std::vector<Code>& candidates, const std::vector<Clue>& clues) {
  if (candidates.empty() || facts.deciding == nullptr || !facts.deciding->printed) return false;
  if (facts.deciding->level < (facts.is_from_reply ? Level::Finding : Level::Ending)) return false;
  if (any_clue(clues, candidates.front(), Bearing::Proves)) return true;
  return candidates.size() == 1 && facts.deciding->level >= Level::Error &&
         !any_clue(clues, candidates.front(), Bearing::Weakens);
}

RankedCause cause_for(Code code, const Facts& facts, const std::vector<Clue>& clues) {
  RankedCause cause{code, std::string(entry_for(code).summary)};
  const bool ran = (facts.shows(kGpuFault) && facts.deciding->printed) || facts.has(Mark::AllCodeLoaded);
  if (code == NotALoadFailure && !ran) cause.headline = "Nothing shows that GPU code was refused";
  std::vector<Place> places;
  for (const Clue& clue : clues) {
    if (clue.code != code || clue.bearing >= Bearing::Weakens) continue;
    add_unique(cause.reasons, clue.reason);
    places.push_back(clue.place);
  }
  if (facts.deciding != nullptr) {
    if (has(facts.deciding->causes, code) || facts.deciding->level >= Level::Ending) {
      add_unique(cause.reasons, std::string(facts.deciding->meaning().text));
    }
    places.insert(places.begin(), facts.deciding->place);
  }
  for (const Place place : places) {
    if (place.line == nullptr ||
        find_where(cause.evidence, [&](const Evidence& one) { return one.line == place.line->number; }) != nullptr)
      continue;
    cause.evidence.push_back(quote(place));
  }
  std::ranges::sort(cause.evidence, {}, &Evidence::line);
  return cause;
}

// The artifact's failures go first, with the fixes that `check` found for them.
void confirm(const std::vector<Finding>& failures, const Facts& facts, std::vector<RankedCause>& causes) {
  std::vector<RankedCause> confirmed;
  for (const Finding& failure : failures) {
    if (std::ranges::find(confirmed, failure.code, &RankedCause::code) != confirmed.end()) continue;
    RankedCause& cause = confirmed.emplace_back(cause_for(failure.code, facts, {}));
    cause.confirmed = true;
    cause.in_full = true;
    cause.reasons = {failure.message};
    cause.fixes = failure.fixes;
    drop_unsafe_fixes(cause, facts);
    std::erase_if(causes, [&](const RankedCause& other) { return other.code == failure.code; });
  }
  if (confirmed.empty()) return;
  for (RankedCause& cause : causes) {
    cause.in_full = false;
    cause.fixes.clear();
    cause.not_fixes.clear();
  }
  causes.insert(causes.begin(), confirmed.begin(), confirmed.end());
}

}  // namespace

Ranking rank_causes(const Facts& facts, const ArtifactVerdict& artifact) {
  Ranking ranking;
  for (const ReportedGpu& gpu : facts.machine.gpus) ranking.gpus.push_back({gpu.target.processor});
  if (facts.release) ranking.rocm = facts.release->name;
  if (!facts.override_works()) ranking.system = facts.has(Mark::Wsl) ? "WSL" : "Windows";
  if (facts.posts_left_out > 0) {
    ranking.notes.push_back(fmt::format("left out {} by other people", counted(facts.posts_left_out, "post")));
  }
  if (facts.is_from_reply) {
    ranking.notes.push_back(fmt::format("the first post shows no failure, so this is about the reply at line {}",
                                        facts.lines.front().number));
  }
  if (!artifact.note.empty()) ranking.notes.push_back(artifact.note);

  std::vector<Clue> clues = find_clues(facts);
  add_clues_from_other_messages(facts, clues);
  if (artifact.loads) add_clues_from_artifact(clues);
  const std::vector<Code> candidates = candidates_of(facts.deciding, clues);
  ranking.decided = is_decided(facts, candidates, clues);
  for (const Code code : std::span(candidates).first(std::min(candidates.size(), kMostCauses))) {
    RankedCause& cause = ranking.causes.emplace_back(cause_for(code, facts, clues));
    // Advice for every cause that a message can have would be noise.
    const bool pointed_to = any_clue(clues, code, Bearing::Proves) || any_clue(clues, code, Bearing::Suggests);
    cause.in_full = code == candidates.front() || (pointed_to && !ranking.decided);
    if (cause.in_full) advise(cause, facts);
  }
  ranking.steps = steps_of(facts, clues, candidates, ranking.decided);
  confirm(artifact.failures, facts, ranking.causes);
  ranking.decided = ranking.decided || !artifact.failures.empty();
  if (!ranking.decided && (facts.deciding != nullptr || !candidates.empty())) ranking.ask = next_command(facts);
  return ranking;
}

}  // namespace gfxcheck::triage
