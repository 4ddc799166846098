#include "rocm/names/name_tag.h"

#include <algorithm>

#include "rocm/compatibility.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

/// Takes the processor off the front of `rest`, which begins with "gfx". Empty if it isn't one.
std::string take_processor(std::string_view& rest) {
  const std::string dashed = replace_all(rest.substr(0, 16), "_", "-");
  for (const Processor& processor : all_processors()) {
    if (!processor.has(kGeneric) || !dashed.starts_with(processor.name)) continue;
    rest.remove_prefix(processor.name.size());
    return std::string(processor.name);
  }
  const size_t end = std::min(rest.find_first_not_of("0123456789abcdefx", 3), rest.size());
  std::string name(rest.substr(0, end));
  const std::string_view digits = rest.substr(3, end - 3);
  rest.remove_prefix(end);
  // Chip revisions are written gfx1250v0.
  const bool ends_here = rest.empty() || !is_alphanumeric(rest[0]) || rest[0] == 'v';
  if (!ends_here || digits.empty() || !is_digit(digits[0])) return {};
  const size_t full_length = digits[0] == '1' ? 4 : 3;
  if (digits.size() == full_length - 2 && is_digit(digits.back()) && digits[0] != '0') return name + "xx";
  return digits.size() == full_length && (digits[0] == '1' || digits[0] >= '6') ? name : std::string();
}

void take_features(std::string_view& rest, TargetId& target) {
  for (bool found = true; found && rest.size() > 1;) {
    found = false;
    const size_t start = std::min<size_t>(rest.find_first_not_of("-_:."), 1);
    for (const auto& [word, feature] :
         {std::pair{std::string_view("xnack"), &target.xnack}, {"sramecc", &target.sramecc}}) {
      const size_t sign = start + word.size();
      if (found || sign >= rest.size() || rest.substr(start, word.size()) != word) continue;
      if (rest[sign] != '+' && rest[sign] != '-') continue;
      *feature = rest[sign] == '+' ? Feature::On : Feature::Off;
      rest.remove_prefix(sign + 1);
      found = true;
    }
  }
}

}  // namespace

std::vector<TargetId> targets_in_name(std::string_view name) {
  std::vector<TargetId> targets;
  const std::string lowered = lowercase(name);
  std::string_view rest = lowered;
  for (size_t at = 0; (at = rest.find("gfx")) != std::string_view::npos;) {
    rest.remove_prefix(at);
    TargetId target{take_processor(rest)};
    if (target.processor.empty()) continue;
    take_features(rest, target);
    targets.push_back(std::move(target));
  }
  return targets;
}

bool name_covers(const TargetId& named, const TargetId& gpu) {
  if (!features_fit(named, gpu)) return false;
  if (!is_pattern(named)) return relation_of(named, gpu) >= Relation::Generic;
  const size_t fixed = named.processor.find_last_not_of('x') + 1;
  return gpu.processor.size() == named.processor.size() && gpu.processor.starts_with(named.processor.substr(0, fixed));
}

}  // namespace gfxcheck
