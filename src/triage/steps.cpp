#include "triage/steps.h"

#include <fmt/core.h>

#include <algorithm>

#include "findings/catalogue.h"
#include "support/text.h"

namespace gfxcheck::triage {
namespace {

// In the order of their enums.
constexpr std::string_view kLevelNames[] = {"harmless",  "a complaint", "a notice", "an account",
                                            "an ending", "an error",    "a reason", "a finding"};
constexpr std::string_view kBearingNames[] = {"proves", "suggests", "allows", "weakens", "excludes"};

template <class Codes>
std::string code_names(const Codes& codes) {
  std::vector<std::string> names;
  names.reserve(codes.size());
  for (const Code code : codes) names.emplace_back(to_string(code));
  return names.empty() ? "no cause" : join(names);
}

std::string structure_step(const Facts& facts) {
  const auto count = [&](LineKind kind) { return std::ranges::count(facts.lines, kind, &Line::kind); };
  return fmt::format("read lines {} to {}: {} of output or too short to tell, {} of prose, {} of source code, {}",
                     facts.lines.front().number, facts.lines.back().number, count(LineKind::Output),
                     count(LineKind::Prose), count(LineKind::SourceCode), counted(count(LineKind::Heading), "heading"));
}

std::string gpu_step(const ReportedGpu& gpu) {
  const char* how = gpu.blamed ? "an error names it" : gpu.listed ? "a tool lists it" : "the reporter names it";
  return fmt::format("line {}: {} is in the machine, since {}", gpu.place.line->number, gpu.target.processor, how);
}

std::string message_step(const Message& message, bool decides) {
  return fmt::format("line {}: {}, {} and {}, {} {}", message.place.line->number, message.signature->name,
                     kLevelNames[static_cast<size_t>(message.level)], message.printed ? "printed" : "only spoken of",
                     decides ? "tells most and gives" : "would give", code_names(message.causes));
}

std::string_view conclusion(const Facts& facts, bool decided) {
  if (decided) return "the first is likely, since a printed message has no other cause left or a fact proves this one";
  if (facts.deciding == nullptr || !facts.deciding->printed) return "none is likely, since no message was printed";
  if (facts.is_from_reply) return "none is likely, since the first post's trouble may be another";
  return "none is likely, since no fact proves one or excludes the others";
}

}  // namespace

std::vector<std::string> steps_of(const Facts& facts, const std::vector<Clue>& clues,
                                  const std::vector<Code>& candidates, bool decided) {
  if (facts.lines.empty()) return {"the text is empty"};
  std::vector<std::string> steps{structure_step(facts)};
  for (const ReportedGpu& gpu : facts.machine.gpus) steps.push_back(gpu_step(gpu));
  if (facts.release)
    steps.push_back(fmt::format("line {}: ROCm {}", facts.release->place.line->number, facts.release->name));
  for (const Message& message : facts.messages) steps.push_back(message_step(message, &message == facts.deciding));
  for (const Clue& clue : clues) {
    steps.push_back(
        fmt::format("{} {}: {}", kBearingNames[static_cast<size_t>(clue.bearing)], to_string(clue.code), clue.reason));
  }
  steps.push_back(fmt::format("that leaves {}; {}", code_names(candidates), conclusion(facts, decided)));
  return steps;
}

}  // namespace gfxcheck::triage
