#include "output/short_paths.h"

#include "output/labels.h"
#include "support/text.h"

namespace gfxcheck {

ShortPaths::ShortPaths(const std::vector<std::string>& inputs) {
  if (inputs.size() == 1) input_ = inputs[0].substr(0, inputs[0].find_last_not_of('/') + 1);
}

std::string ShortPaths::of(std::string_view text) const {
  if (input_.empty()) return std::string(text);
  std::string result;
  for (size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    const bool starts_word = at == 0 || text[at - 1] == ' ';
    const bool leads_inside = rest.size() > input_.size() + 1 && rest.starts_with(input_) &&
                              contains("/!", rest.substr(input_.size(), 1)) && rest[input_.size() + 1] != ' ';
    if (starts_word && leads_inside) at += input_.size() + 1;
    result += text[at];
  }
  return result;
}

void ShortPaths::apply_to(ShownFinding& finding) const {
  finding.message = of(finding.message);
  for (Detail& line : finding.lines) {
    if (line.label != kFixLabel && line.label != kOtherFixLabel) line.text = of(line.text);
  }
}

}  // namespace gfxcheck
