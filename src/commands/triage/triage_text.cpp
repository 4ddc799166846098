// Triage's answer for people: on a terminal, and as a Markdown reply.
#include <fmt/core.h>

#include <algorithm>

#include "commands/triage/triage_report.h"
#include "findings/catalogue.h"
#include "output/markdown.h"
#include "rocm/product.h"
#include "support/printable.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

using triage::RankedCause;

constexpr std::string_view kNoFault = "The text shows no sign of an AMD GPU fault.";
constexpr std::string_view kNoCause = "The text says that something fails, but nothing in it points to a cause.";

std::string gpu_names(const triage::Ranking& ranking) {
  std::vector<std::string> names;
  for (const TargetId& gpu : ranking.gpus) {
    const std::string_view series = product_series(gpu.processor);
    names.push_back(series.empty() ? gpu.processor : fmt::format("{} ({})", gpu.processor, series));
  }
  return names.empty() ? "not named" : join(names);
}

std::string release_name(const triage::Ranking& ranking) {
  return (ranking.rocm.empty() ? "not named" : ranking.rocm) + (ranking.system.empty() ? "" : ", on " + ranking.system);
}

// A cause that nothing but the message points to, or that comes after a likely one, gets only a mention.
std::span<const RankedCause> causes_in_full(const triage::Ranking& ranking) {
  return {ranking.causes.begin(), std::ranges::find(ranking.causes, false, &RankedCause::in_full)};
}

std::string_view others_label(const triage::Ranking& ranking) {
  return ranking.decided ? "Less likely" : "Not ruled out";
}

std::vector<std::string> other_codes(const triage::Ranking& ranking) {
  std::vector<std::string> codes;
  for (const RankedCause& cause : std::span(ranking.causes).subspan(causes_in_full(ranking).size())) {
    codes.emplace_back(to_string(cause.code));
  }
  return codes;
}

std::string_view standing(const triage::Ranking& ranking, const RankedCause& cause) {
  return cause.confirmed ? "confirmed" : ranking.decided ? "likely" : "possible";
}

// Candidates often rest on the same lines, which are shown once.
std::vector<triage::Evidence> new_evidence(const RankedCause& cause, std::vector<std::string>& shown) {
  std::vector<triage::Evidence> fresh;
  for (const triage::Evidence& evidence : cause.evidence) {
    if (std::ranges::find(shown, evidence.text) != shown.end()) continue;
    shown.push_back(evidence.text);
    fresh.push_back(evidence);
  }
  return fresh;
}

std::string_view placeholder_hint(const triage::NextCommand& question) {
  return contains(question.command, "COMMAND") ? " (COMMAND is the one that fails)" : "";
}

// Punctuation after an option must not be copied with it.
size_t length_before_punctuation(std::string_view word) { return word.find_last_not_of(",.;:)") + 1; }

bool is_plain_word(std::string_view word) {
  // A dot before a letter may make a link.
  for (size_t at = 0; at < word.size(); ++at) {
    const bool in_number = word[at] == '.' && at + 1 < word.size() && is_digit(word[at + 1]);
    if (!is_alphanumeric(word[at]) && !in_number && !contains("(),'-", word.substr(at, 1))) return false;
  }
  return true;
}

// A sentence may hold names from the inputs, so whatever isn't a plain word becomes code, as does text in backticks.
std::string markdown_sentence(std::string_view text) {
  std::string result;
  bool in_code = false;
  for (const std::string_view part : split(text, "`")) {
    std::vector<std::string> words;
    for (const std::string_view word : split(part, in_code ? "" : " ")) {
      const std::string_view core = in_code ? word : word.substr(0, length_before_punctuation(word));
      const bool is_plain = !in_code && is_plain_word(core);
      words.push_back(is_plain ? std::string(word) : markdown_code(core).append(word.substr(core.size())));
    }
    const std::string piece = join(words, " ");
    // Two code spans that touch would read as one longer fence.
    if (result.ends_with('`') && piece.starts_with('`')) result += ' ';
    result += piece;
    in_code = !in_code;
  }
  return result;
}

std::string cause_text(const triage::Ranking& ranking, const RankedCause& cause,
                       const std::vector<triage::Evidence>& evidence, const Style& style) {
  const std::string head = fmt::format("{}[{}]", standing(ranking, cause), to_string(cause.code));
  std::string text = fmt::format("\n{}: {}\n", style.of(ranking.decided ? Severity::Error : Severity::Warning, head),
                                 style.bold(cause.headline));
  for (const triage::Evidence& one : evidence) text += labelled_line(fmt::format("line {}", one.line), one.text, style);
  for (const std::string& reason : cause.reasons) text += labelled_line("because", reason, style);
  for (const Fix& fix : cause.fixes) text += labelled_line("fix", fix.text, style);
  for (const std::string& warning : cause.not_fixes) text += labelled_line(kNotAFix, warning, style);
  return text;
}

std::string cause_markdown(const triage::Ranking& ranking, const RankedCause& cause,
                           const std::vector<triage::Evidence>& evidence) {
  std::string text = fmt::format("\n### {} ({}, {})\n\n", markdown_sentence(cause.headline),
                                 markdown_code(to_string(cause.code)), standing(ranking, cause));
  std::string lines;
  for (const triage::Evidence& one : evidence) lines += fmt::format("line {}: {}\n", one.line, printable(one.text));
  if (!lines.empty()) text += markdown_block(lines) + "\n";
  for (const std::string& reason : cause.reasons) text += fmt::format("- Why: {}\n", markdown_sentence(reason));
  for (const Fix& fix : cause.fixes) text += fmt::format("- **Fix:** {}\n", markdown_sentence(fix.text));
  for (const std::string& warning : cause.not_fixes) {
    text += fmt::format("- Not a fix: {}\n", markdown_sentence(warning));
  }
  return text;
}

std::string step_lines(const triage::Ranking& ranking) {
  std::string text;
  for (const std::string& step : ranking.steps) text += fmt::format("- {}\n", printable(step));
  return text;
}

}  // namespace

std::string triage_text(const triage::Ranking& ranking, const Style& style) {
  std::string text =
      fmt::format("GPU   {}\nROCm  {}\n", printable(gpu_names(ranking)), printable(release_name(ranking)));
  for (const std::string& note : ranking.notes) text += fmt::format("Note  {}\n", printable(note));
  if (!ranking.steps.empty()) text += "\n" + step_lines(ranking);
  if (ranking.causes.empty()) text += fmt::format("\n{}\n", ranking.ask ? kNoCause : kNoFault);

  std::vector<std::string> shown;
  for (const RankedCause& cause : causes_in_full(ranking)) {
    text += cause_text(ranking, cause, new_evidence(cause, shown), style);
  }
  if (const auto others = other_codes(ranking); !others.empty()) {
    text += fmt::format("\n{}: {}.\n", others_label(ranking), join(others));
  }
  if (const auto& ask = ranking.ask) {
    text += fmt::format("\n{}  Ask for the output of: {}\n           It shows {}{}.\n",
                        style.of(Verdict::Unknown, "UNDECIDED"), ask->command, ask->purpose, placeholder_hint(*ask));
  } else if (!ranking.causes.empty()) {
    text += fmt::format("\nMore: gfxcheck explain {}\n", to_string(ranking.causes.front().code));
  }
  return text;
}

std::string triage_markdown(const triage::Ranking& ranking) {
  std::string text =
      markdown_sentence(fmt::format("GPU: {}. ROCm: {}.", gpu_names(ranking), release_name(ranking))) + "\n";
  if (ranking.causes.empty()) {
    text += fmt::format("\n{}\n", ranking.ask ? kNoCause : kNoFault);
  } else if (!ranking.decided) {
    text += "\nThe report doesn't settle the cause, so what follows is not certain.\n";
  }

  std::vector<std::string> shown;
  for (const RankedCause& cause : causes_in_full(ranking)) {
    text += cause_markdown(ranking, cause, new_evidence(cause, shown));
  }
  if (const auto others = other_codes(ranking); !others.empty() && !ranking.decided) {
    text += "\n" + markdown_sentence(fmt::format("{}: `{}`.", others_label(ranking), join(others, "`, `"))) + "\n";
  }
  if (const auto& ask = ranking.ask) {
    text += fmt::format("\nCould you post the output of this? It shows {}{}.\n\n{}", ask->purpose,
                        placeholder_hint(*ask), markdown_block(ask->command));
  }
  for (const std::string& note : ranking.notes) text += fmt::format("\nNote: {}.\n", markdown_sentence(note));
  if (!ranking.steps.empty()) text += "\n" + markdown_block(step_lines(ranking));
  return text;
}

}  // namespace gfxcheck
