// comgr's look-up (lookUpCodeObject), which HIP uses for plain bundles from 6.0. HIP gives it the names that it seeks,
// and for each it finds the first entry that fits, by the id alone. HIP doesn't know a bundle's size, and shows comgr
// only its first 4,096 bytes.
#include <algorithm>
#include <span>

#include "rules/code/selectors/selector.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr uint64_t kShownToComgr = 4096;

/// It takes the features in either order, and of one that is given twice the last.
std::optional<TargetId> parse_as_comgr(std::string_view text) {
  if (!contains(text, ":")) return TargetId{std::string(text)};
  const std::vector<std::string_view> parts = split(text, ":");
  TargetId target{std::string(parts.front())};
  for (const std::string_view feature : std::span(parts).subspan(1)) {
    const Feature setting = feature.ends_with('+') ? Feature::On : Feature::Off;
    if (feature == "sramecc+" || feature == "sramecc-") {
      target.sramecc = setting;
    } else if (feature == "xnack+" || feature == "xnack-") {
      target.xnack = setting;
    } else {
      return std::nullopt;
    }
  }
  return target;
}

std::optional<TargetId> target_for_comgr(const CodeObject& entry, const Release& /*release*/) {
  if (!entry.id) return entry.target;
  const std::string& kind = entry.id->kind;
  if (kind != "hipv4" && kind != "hip" && kind != "hcc") return std::nullopt;
  const auto rest = after_triple(*entry.id);
  return entry.id->usual_triple && rest ? parse_as_comgr(rest->substr(1)) : std::nullopt;
}

bool is_past_what_is_shown(const CodeObject& entry) { return entry.id && entry.id->row_end > kShownToComgr; }

Selection select_as_comgr(const LoadUnit& bundle, const TargetId& gpu, const Release& release) {
  std::vector<FittingEntry> entries = fitting_entries(kComgrSelector, bundle, gpu, release);
  std::erase_if(entries, [&](const FittingEntry& each) {
    return each.relation == Relation::Generic && !(release.ranks_entries && seeks_generic_code(gpu, release));
  });
  // It stops once it has all that it seeks. Where SPIR-V is sought too it reads on, so that a later entry takes an
  // empty one's place, and the whole table must be within reach.
  const bool reads_on = release.spirv;
  const CodeObject* first = exact_or_first(entries);
  if (reads_on) std::erase_if(entries, [](const FittingEntry& each) { return each.entry->size == 0; });
  const CodeObject* spirv = release.spirv && entries.empty() ? spirv_entry(bundle) : nullptr;
  const CodeObject* entry = spirv != nullptr ? spirv : exact_or_first(entries);
  if (entry == nullptr) entry = first;

  const Failures& failures = failures_of(bundle, release);
  const bool too_long = std::ranges::any_of(bundle.objects, is_past_what_is_shown);
  const int failure = too_long && !bundle.registered ? failures.unreadable_compression : failures.no_entry;
  Selection selection{.entry = entry, .failure = failure, .stops_at_unmatched_gpu = true};
  if (entry == nullptr) return selection;
  if (reads_on ? too_long : is_past_what_is_shown(*entry)) {
    selection.outcome = Selection::Outcome::OutOfReach;
  } else if (entry->size == 0) {
    selection.outcome = Selection::Outcome::Empty;
  } else {
    selection.outcome = entry == spirv ? Selection::Outcome::TakenAsSpirv : Selection::Outcome::Taken;
  }
  return selection;
}

}  // namespace

const Selector kComgrSelector{target_for_comgr, select_as_comgr};

}  // namespace gfxcheck
