// The variables that the reporter had set.
#include <algorithm>

#include "support/ranges.h"
#include "support/text.h"
#include "triage/facts.h"
#include "triage/prose.h"

namespace gfxcheck::triage {
namespace {

constexpr size_t kMostVariables = 64;

// The groups are the name, what joins it to the value, and the value.
constinit const Pattern kAssignment{
    R"((hsa_override_gfx_version(?:_\d+)?|(?:hip|rocr|cuda)_visible_devices|hsa_xnack))"
    R"((["'`\]]*(?: ?= ?|: ?|, | (?:is )?(?:set )?to | )?["'`]*)((?:[\w.$<{%-]|,\w|:-|\\r){0,80}))"};
constinit const Pattern kExperiment{
    R"(\b(?:tr(?:y|ied|ying)|if i|even with|without|should|could|suggest\w*|workaround|fix(?:es|ed)|helps?|needed)\b)"};
constinit const Pattern kRemedy{R"(\b(?:solved|solution|work.?around|fix(?:ed|es)? (?:it|this|by|with)|unless i)\b)"};
constinit const Pattern kInVain{
    R"(\bno (?:effect|difference|change|luck|avail|better)|\b(?:changed|changes) nothing|(?:n't|not) (?:help|change))"};
constinit const Pattern kNotSet{R"((?:^# ?(?:export )?|\bunset |n't set |\bnot set |\bno |\bremov\w+ (?:the )?)\W?$)"};
constinit const Pattern kSetsOnPurpose{R"((?:\bexport|\benv|-e|--env|environment=|\$) ?["']?$)"};

// Programs that dump their configuration print unset variables as empty, so an empty value counts only where someone
// plainly assigns it.
bool is_real_value(std::string_view value, std::string_view joint, std::string_view before) {
  const bool assigned = contains(joint, "=");
  if (value.empty()) return assigned && (kSetsOnPurpose.in(before) || (before.empty() && joint.size() == 3));
  if (joint == "= " && !is_digit(value.front())) return false;
  if (is_digit(value.front())) return !contains(value, "x");
  return assigned && (value == "-1" || value.starts_with("gfx") || value.starts_with("gpu-"));
}

bool says_it_helped(std::string_view clause) {
  return says_it_works(clause) || (kRemedy.in(clause) && !kInVain.in(clause) && !contains(clause, "n't"));
}

std::optional<ReportedVariable> variable_in(const Line& line, const Line* previous, const Pattern::Match& match) {
  const Place place = place_of(line, match[0]);
  const std::string_view before = text_before(place, 24);
  std::string_view value = match[3];
  if (value.ends_with('.')) value.remove_suffix(1);
  // Compose files write ${NAME:-}, which passes an empty value on.
  const bool empty_default = value.starts_with("${") && value.ends_with(":-");
  if ((!empty_default && !is_real_value(value, match[2], before)) || kNotSet.in(before)) return std::nullopt;
  ReportedVariable variable{std::string(match[1]), std::string(empty_default ? "" : value), place};
  if (line.kind == LineKind::SourceCode) return variable;
  // "It works with this:" and "Can you try this?" are about the line below.
  const bool is_introduced = previous != nullptr && previous->kind == LineKind::Prose && line.kind != LineKind::Prose &&
                             (previous->text.ends_with(':') || previous->text.ends_with('?'));
  const std::string_view lead_in = is_introduced ? clause_at({previous, previous->text.size() - 1}) : "";
  const std::string_view clause = clause_at(place);
  variable.helped = says_it_helped(clause) || says_it_helped(lead_in);
  const bool is_proposed = lead_in.ends_with('?') && kExperiment.in(lead_in);
  variable.tried = variable.helped || is_proposed || kExperiment.in(clause) || kInVain.in(clause);
  return variable;
}

// What turns out to help was not in force when it was first spoken of.
void carry_back_what_helped(std::vector<ReportedVariable>& variables) {
  for (auto earlier = variables.begin(); earlier != variables.end(); ++earlier) {
    const bool helps_later = std::any_of(earlier + 1, variables.end(), [&](const ReportedVariable& later) {
      return later.helped && later.name == earlier->name && later.value == earlier->value;
    });
    if (helps_later) earlier->helped = earlier->tried = true;
  }
}

}  // namespace

std::vector<ReportedVariable> read_variables(const std::vector<Line>& lines) {
  std::vector<ReportedVariable> variables;
  const Line* previous = nullptr;
  for (const Line& line : lines) {
    for (const auto& match : kAssignment.find_all(line.folded)) {
      auto variable = variable_in(line, previous, match);
      if (variable && variables.size() < kMostVariables) variables.push_back(std::move(*variable));
    }
    if (!line.text.starts_with("```")) previous = &line;
  }
  carry_back_what_helped(variables);
  return variables;
}

}  // namespace gfxcheck::triage
