// HIP's own selector (extractCodeObjectFromFatBinary): for every bundle up to 5.7, and in 6.4 and 7.0 for plain ones
// that hold generic code. It goes through the entries in order and takes the first that fits. For the kind hipv4 it
// reads the id, and for the older kinds the object's ELF header.
#include <algorithm>
#include <tuple>

#include "rules/code/selectors/selector.h"

namespace gfxcheck {
namespace {

struct HipReading {
  std::optional<TargetId> target;
  /// The id ends where a feature's sign should be, and HIP reads past its end.
  bool aborts = false;
};

/// HIP wants the features in their usual order, and takes a space for "either setting".
HipReading parse_as_hip(std::string_view id) {
  constexpr std::string_view kStart = "hipv4-amdgcn-amd-amdhsa--";
  if (!id.starts_with(kStart)) return {};
  id.remove_prefix(kStart.size());
  TargetId target{std::string(id.substr(0, id.find(':')))};
  id.remove_prefix(target.processor.size());
  using Named = std::pair<std::string_view, Feature*>;
  for (const auto& [name, feature] : {Named{":sramecc", &target.sramecc}, Named{":xnack", &target.xnack}}) {
    if (!id.starts_with(name)) continue;
    if (id == name) return {.aborts = true};
    const char sign = id[name.size()];
    if (sign != '+' && sign != '-' && sign != ' ') return {};
    if (sign != ' ') *feature = sign == '+' ? Feature::On : Feature::Off;
    id.remove_prefix(name.size() + 1);
  }
  return id.empty() ? HipReading{std::move(target)} : HipReading{};
}

int newest_object_version(const Release& release) {
  if (release.object_v6 == Support::Yes) return 6;
  return release.object_v5 == Support::Yes ? 5 : 4;
}

std::optional<TargetId> target_for_hip(const CodeObject& entry, const Release& release) {
  if (!entry.id) return entry.target;
  if (entry.id->kind == "hipv4") return parse_as_hip(entry.id->text).target;
  if (entry.id->kind != "hip" && entry.id->kind != "hcc") return std::nullopt;
  const auto& header = entry.header;
  if (!header || header->abi != ObjectHeader::Abi::Hsa) return std::nullopt;
  const bool readable = header->version >= 3 && header->version <= newest_object_version(release);
  return readable ? std::optional(header->target) : std::nullopt;
}

/// Debian's patch: the GPU's own processor wins at once, and among related ones those that fix its settings.
const FittingEntry& best_by_debians_score(const std::vector<FittingEntry>& entries, const TargetId& gpu) {
  const auto score = [&](const FittingEntry& each) {
    const bool same = each.relation == Relation::Same;
    return std::tuple(same, !same && each.target.xnack == gpu.xnack, !same && each.target.sramecc == gpu.sramecc);
  };
  return *std::ranges::max_element(entries, {}, score);
}

/// An entry whose id aborts HIP before it stops reading, which it does after `last_read` if that isn't null.
const CodeObject* fatal_entry(const LoadUnit& bundle, const CodeObject* last_read, const Release& release) {
  bool searching = true;
  for (const CodeObject& entry : bundle.objects) {
    if (!entry.id) continue;
    if (entry.id->text == "hipv4" && (searching || release.parses_every_id)) return &entry;
    if (searching && parse_as_hip(entry.id->text).aborts) return &entry;
    if (&entry == last_read) searching = false;
  }
  return nullptr;
}

/// It doesn't look at an entry's size, and so meets the start of whatever comes next.
int failure_of_empty_entry(const CodeObject& entry, const LoadUnit& bundle, const Release& release) {
  const auto starts_there = [&](const CodeObject& next) { return next.header && next.offset == entry.offset; };
  if (std::ranges::any_of(bundle.objects, starts_there)) return kSegfault;
  return bundle.registered ? release.launch.not_an_object : release.not_an_image;
}

Selection select_as_hip(const LoadUnit& bundle, const TargetId& gpu, const Release& release) {
  std::vector<FittingEntry> entries = fitting_entries(kHipSelector, bundle, gpu, release);
  std::erase_if(entries, [&](const FittingEntry& each) {
    return each.relation == Relation::Generic && !seeks_generic_code(gpu, release);
  });
  const FittingEntry* best = entries.empty() ? nullptr : entries.data();
  if (best != nullptr && release.processor_fallback) best = &best_by_debians_score(entries, gpu);

  // Where it is there only for generic code, it shares its caller with the bundler, and fails as that does.
  const bool is_sole_selector = release.plain_selector == PlainSelector::Hip;
  const auto result = [&](Selection::Outcome outcome, const CodeObject* entry, int failure) {
    return Selection{outcome, entry, failure, is_sole_selector};
  };
  const bool may_be_bettered = best == nullptr || best->relation == Relation::DebianFallback;
  if (const CodeObject* fatal = fatal_entry(bundle, may_be_bettered ? nullptr : best->entry, release)) {
    return result(Selection::Outcome::FatalId, fatal, kAbort);
  }
  const Failures& failures = failures_of(bundle, release);
  if (best == nullptr) {
    return result(Selection::Outcome::NothingFits, nullptr,
                  is_sole_selector ? failures.no_entry : failures.no_entry_compressed);
  }
  if (best->entry->size == 0) {
    return result(Selection::Outcome::Empty, best->entry, failure_of_empty_entry(*best->entry, bundle, release));
  }
  return result(Selection::Outcome::Taken, best->entry, kOutcomeUnknown);
}

}  // namespace

const Selector kHipSelector{target_for_hip, select_as_hip};

}  // namespace gfxcheck
