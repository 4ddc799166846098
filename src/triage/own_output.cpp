#include "triage/own_output.h"

#include <optional>

#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck::triage {
namespace {

constinit const Pattern kFindingHead{R"(^(?:error|warning|note|exempt|likely|possible|confirmed)\[[a-z-]+\]: )"};
constinit const Pattern kAdviceLabel{R"(^(?:(fix|or)|not a fix|you'd see|because|line \d+)  +\S)"};
constinit const Pattern kJsonField{R"re(^"(code|message|text|value)": "(.*)",?$)re"};

bool is_wrapped_part(const Line& line) {
  constexpr size_t kLabelWidth = 12;
  const bool has_label = contains(std::string_view(line.text).substr(0, kLabelWidth), "  ");
  return !has_label && !line.text.starts_with("```") && !kFindingHead.in(line.folded);
}

// A finding runs from its head to the next empty line.
std::vector<Line> with_findings_unwrapped(std::vector<Line> lines) {
  constexpr size_t kLongestJoined = 1000;
  std::vector<Line> joined;
  bool in_finding = false;
  uint64_t last_number = 0;
  for (Line& line : lines) {
    in_finding = (in_finding && line.number == last_number + 1) || kFindingHead.in(line.folded);
    last_number = line.number;
    if (in_finding && is_wrapped_part(line) && joined.back().text.size() < kLongestJoined) {
      joined.back().text += " " + line.text;
      joined.back().folded += " " + line.folded;
      for (const Signature* signature : line.signatures) add_unique(joined.back().signatures, signature);
    } else {
      in_finding = in_finding && !line.text.starts_with("```");
      joined.push_back(std::move(line));
    }
  }
  return joined;
}

// gfxcheck's sentences are not the reporter's account.
void forget_accounts(Line& line) {
  std::erase_if(line.signatures, [](const Signature* signature) { return signature->meaning.is_in_words(); });
}

}  // namespace

std::vector<Line> without_own_advice(std::vector<Line> lines) {
  std::vector<Line> kept;
  std::optional<size_t> finding;
  for (Line& line : with_findings_unwrapped(std::move(lines))) {
    const Pattern::Match advice = kAdviceLabel.find(line.folded).value_or(Pattern::Match{});
    const Pattern::Match field = kJsonField.find(line.text).value_or(Pattern::Match{});
    const bool is_head = kFindingHead.in(line.folded);
    if (is_head || field[1] == "code") finding = kept.size();
    if (is_head || field[1] == "message") forget_accounts(line);

    if (finding && !advice[1].empty()) {
      kept[*finding].pasted_fixes.push_back(line.text.substr(advice[0].size() - 1));
    } else if (finding && field[1] == "text" && kept.back().text.starts_with(R"("action":)")) {
      kept[*finding].pasted_fixes.push_back(replace_all(field[2], R"(\")", R"(")"));
    }
    if (advice[0].empty() && field[1] != "text" && field[1] != "value") kept.push_back(std::move(line));
  }
  return kept;
}

}  // namespace gfxcheck::triage
