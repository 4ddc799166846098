#include "triage/messages.h"

#include <algorithm>
#include <optional>

#include "findings/catalogue.h"
#include "rocm/rocm_library.h"
#include "support/ranges.h"
#include "support/text.h"
#include "triage/prose.h"
#include "triage/structure.h"

namespace gfxcheck::triage {
namespace {

constinit const Pattern kWarningLine{R"(warn|\binfo\b|\bdebug\b|\bnote:|: [wi] |^[wi] )"};
constinit const Pattern kWordsInARow{R"([a-z']+,? [a-z']+,? \S+ $)"};
constinit const Pattern kErrorSeverity{R"(^\W*severity": ?"error")"};
constinit const Pattern kGpuWork{
    R"(gpu|rocm|hip|kernel|torch|tensorflow|llama|opencl|clinfo|gfx\d|radeon|\brx ?\d|\bmi\d\d)"
    R"(|train|infer|generat|render)"};

// A harmless message covers the words near it, and not the whole of a log that lost its line ends.
bool is_near_harmless(Place place, size_t length) {
  constexpr size_t kReach = 200;
  const size_t before = text_before(place, kReach).size();
  const auto near = std::string_view(place.line->folded).substr(place.offset - before, before + length + kReach);
  return std::ranges::any_of(place.line->signatures, [&](const Signature* other) {
    return other->meaning.level == Level::Harmless && other->pattern.in(near);
  });
}

// In a sentence, a message is printed if it is quoted or follows a colon.
bool stands_as_output(Place place) {
  if (place.line->kind != LineKind::Prose || is_in_quotes(place)) return true;
  const std::string_view before = text_before(place, place.offset);
  return contains(before, ": ") || !kWordsInARow.in(before);
}

bool is_meant(const Meaning& meaning, Place place) {
  const LineKind kind = place.line->kind;
  if (kind == LineKind::SourceCode) return false;
  if (!meaning.is_in_words()) return kind != LineKind::Prose || !is_ruled_out(place);
  if (kind == LineKind::Heading || (kind == LineKind::Output && is_log_record(*place.line))) return false;
  const std::string_view clause = clause_at(place);
  if (is_ruled_out(place) || (meaning.causes.size() == 0 && says_it_works(clause))) return false;
  return meaning.level == Level::Account || kGpuWork.in(clause);
}

// In gfxcheck's JSON the severity follows the code, on the same line or the next.
std::optional<Code> own_finding(const Message& message, std::string_view after, const Line* next) {
  const CatalogueEntry* entry = find_code(message.subject);
  if (entry == nullptr || entry->code > Code::NoGpuCode) return std::nullopt;
  const bool is_error = message.place.line->folded.starts_with("error[") || kErrorSeverity.in(after) ||
                        (next != nullptr && kErrorSeverity.in(next->folded));
  return is_error ? std::optional(entry->code) : std::nullopt;
}

std::optional<Message> message_in(const Line& line, const Line* next, const Signature& signature) {
  const Meaning& meaning = signature.meaning;
  for (const auto& match : signature.pattern.find_all(line.folded)) {
    const Place place = place_of(line, match[0]);
    if (is_near_harmless(place, match[0].size()) || !is_meant(meaning, place)) continue;
    Message message{&signature, place, "", false, meaning.level, meaning.causes};
    if (!match[1].empty()) message.subject = line.text.substr(offset_in(line.folded, match[1]), match[1].size());
    const bool is_other_library = !message.subject.empty() && !is_rocm_library(message.subject);
    if ((meaning.traits & kOfRocmLibrary) != 0 && is_other_library) continue;
    message.printed = !meaning.is_in_words() && stands_as_output(place);
    if (meaning.level != Level::Finding) return message;
    const auto code = own_finding(message, std::string_view(line.folded).substr(place.offset + match[0].size()), next);
    if (!code) continue;
    message.causes = {*code};
    message.subject.clear();
    return message;
  }
  return std::nullopt;
}

// gfxcheck lists first what the user meets first, and that may come of a bad override.
bool replaces(const Message& later, const Message& earlier) {
  if (later.level == Level::Finding) return has(later.causes, BadOverride) && !has(earlier.causes, BadOverride);
  return later.printed;
}

bool may_go_on(const Message& message) {
  const bool warns = message.place.line->kind == LineKind::Output && kWarningLine.in(text_before(message.place, 200));
  return warns || (message.meaning().traits & kMayGoOn) != 0;
}

// What the program went on from, or the reporter got past, is only a notice once an error about something else follows.
void demote_notices(std::vector<Message>& messages, const std::vector<Line>& lines) {
  std::vector<const Line*> turns;
  for (const Line& line : lines) {
    if (moves_on(line)) turns.push_back(&line);
  }
  for (auto message = messages.begin(); message != messages.end(); ++message) {
    if (message->level < Level::Error || message->level == Level::Finding) continue;
    const auto turn = std::ranges::upper_bound(turns, message->place.line);
    const bool outranked = std::any_of(message + 1, messages.end(), [&](const Message& later) {
      if (later.level < Level::Error || may_go_on(later) || go_together(*message, later)) return false;
      return may_go_on(*message) || (turn != turns.end() && *turn <= later.place.line);
    });
    if (outranked) message->level = Level::Notice;
  }
}

// Code that didn't load makes other calls fail in all sorts of ways.
bool may_follow_from(const Message& effect, const Message& cause) {
  return (effect.meaning().failure & (kGpuFault | kCallFailed)) != 0 &&
         (cause.meaning().failure & (kNoCode | kNoKernelFiles)) != 0;
}

bool tells_more(const Message& later, const Message& earlier) {
  if (later.level != earlier.level) return later.level > earlier.level;
  if (later.printed != earlier.printed) return later.printed;
  if (later.meaning().failure == earlier.meaning().failure) return later.causes.size() < earlier.causes.size();
  return later.level == Level::Error && may_follow_from(earlier, later);
}

}  // namespace

std::vector<Message> read_messages(const std::vector<Line>& lines, bool about_amd) {
  std::vector<Message> messages;
  for (const Line& line : lines) {
    for (const Signature* signature : line.signatures) {
      const Meaning& meaning = signature->meaning;
      if (meaning.level == Level::Harmless || (!about_amd && (meaning.traits & kAnyProgram) != 0)) continue;
      const auto known = std::ranges::find(messages, signature, &Message::signature);
      const bool is_known = known != messages.end();
      const bool is_settled = is_known && (known->printed || line.kind == LineKind::Prose);
      if (is_settled && meaning.level != Level::Finding) continue;
      std::optional<Message> message = message_in(line, &line == &lines.back() ? nullptr : &line + 1, *signature);
      if (!message || (is_known && !replaces(*message, *known))) continue;
      if (is_known) messages.erase(known);
      messages.push_back(std::move(*message));
    }
  }
  demote_notices(messages, lines);
  return messages;
}

const Message* deciding_message(const std::vector<Message>& messages) {
  const Message* best = nullptr;
  for (const Message& message : messages) {
    if (best == nullptr || tells_more(message, *best)) best = &message;
  }
  return best;
}

bool go_together(const Message& first, const Message& second) {
  if (first.place.line == second.place.line) return true;
  if (may_follow_from(second, first) && !may_go_on(first)) return true;
  const unsigned failures = first.meaning().failure | second.meaning().failure;
  const bool shares_cause = first.causes.size() > 0 && has(second.causes, *first.causes.begin());
  return shares_cause || (failures & ~(kNoCode | kNoKernelFiles | kCompile)) == 0 ||
         (second.meaning().failure == kNoGpu && first.meaning().failure != kGpuFault);
}

}  // namespace gfxcheck::triage
