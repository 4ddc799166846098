// From a bundle to the entry that is loaded, and all that can go wrong on the way.
#include <fmt/core.h>

#include "rocm/compatibility.h"
#include "rules/code/object_rules.h"
#include "rules/code/unit/unit_check.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

constexpr Reason kCannotUnpack{Code::CodeObjectVersion,
                               "has compressed bundles of format {0}, which ROCm {rocm} can't read"};
constexpr Reason kMayNotUnpack{Code::CodeObjectVersion,
                               "has compressed bundles of format {0}, which ROCm {rocm} may not read (not confirmed)"};
constexpr Reason kMalformedId{Code::InvalidCodeObject,
                              "has a compressed bundle that ROCm {rocm} refuses for the id {0}"};
constexpr Reason kFatalId{Code::InvalidCodeObject, "has a bundle entry whose id aborts ROCm {rocm}: {0}"};
constexpr Reason kIdNotTaken{Code::InvalidCodeObject, "has its {gpu} code under an id that HIP doesn't take: {0}"};
constexpr Reason kTableTooLong{Code::InvalidCodeObject,
                               "has a bundle whose table of entries runs past the 4096 bytes that ROCm {rocm} reads"};
constexpr Reason kEmptyEntry{Code::InvalidCodeObject, "has an empty entry for {gpu}"};
constexpr Reason kObjectMarkedSpirv{Code::InvalidCodeObject,
                                    "has a bundle entry marked as SPIR-V that holds a code object"};
constexpr Reason kMislabelled{Code::InvalidCodeObject, "has a bundle entry marked {0} that holds code for {1}"};
constexpr Reason kStoppedByOtherGpu{
    Code::MixedGpus, "has code for {gpu}, but can't use it since it has none for {0}, which is also visible"};

/// False if the release can't unpack it.
bool check_compression(UnitCheck& check) {
  const Support support = compression_support(check.unit, check.release);
  if (support == Support::Yes) return true;
  std::vector<Fix> fixes{{Action::Rebuild, "rebuild with --no-offload-compress"}};
  if (check.release.compressed_v2 == Support::Yes && check.unit.compression == 3) {
    fixes.push_back({Action::Rebuild, "rebuild with COMPRESSED_BUNDLE_FORMAT_VERSION=2 in the compiler's environment"});
  }
  const bool fails = support == Support::No;
  Finding finding =
      check.finding(fails ? kCannotUnpack : kMayNotUnpack, {std::to_string(check.unit.compression)}, std::move(fixes));
  if (!fails) finding.severity = Severity::Warning;
  const int outcome = fails ? compression_outcome(check.unit, check.release) : kOutcomeUnknown;
  check.add(std::move(finding), nullptr, check.selection_symptom(outcome)).unselected = fails;
  return !fails;
}

Fault& add_mislabelled(UnitCheck& check, const CodeObject& entry, std::optional<Symptom> seen) {
  return check.add(
      check.finding(kMislabelled, {to_string(entry.target), to_string(entry.header->target)}, {bundle_in_order_fix()}),
      &entry, std::move(seen));
}

/// Says why an entry that is meant for the GPU was passed over.
Fault& explain_passed_over(UnitCheck& check, const CodeObject& entry, std::optional<Symptom> seen) {
  const bool selectable = is_selectable(entry, check.unit, check.release);
  if (selectable && relation_of(entry.target, check.gpu) == Relation::Generic) {
    return check.add_form_not_taken(entry, std::move(seen));
  }
  if (entry.header) {
    // For entries of the older kinds HIP reads the object's header, and passes over one that is too new for it.
    for (Finding& finding : check_object(entry, check.file.contents->producer, check.gpu, check.release)) {
      if (finding.code != Code::CodeObjectVersion || finding.severity != Severity::Error) continue;
      return check.add(std::move(finding), &entry, std::move(seen));
    }
    if (selectable) return add_mislabelled(check, entry, std::move(seen));
  }
  const Fix fix{Action::Rebuild,
                fmt::format("bundle it under the id hipv4-amdgcn-amd-amdhsa--{}", check.gpu.processor)};
  return check.add(check.finding(kIdNotTaken, {entry.id ? entry.id->text : ""}, {fix}), &entry, std::move(seen));
}

Fault& explain_no_entry(UnitCheck& check, std::optional<Symptom> seen) {
  const std::vector<CodeObject>& entries = check.unit.objects;
  const CodeObject* meant = find_where(
      entries, [&](const CodeObject& entry) { return is_meant_for(entry.target, check.gpu, check.release); });
  if (meant != nullptr) return explain_passed_over(check, *meant, std::move(seen));
  const CodeObject* spirv =
      find_where(entries, [](const CodeObject& entry) { return entry.target.processor == kSpirvTarget; });
  return spirv != nullptr ? check.add_form_not_taken(*spirv, std::move(seen)) : check.add_gap(std::move(seen));
}

/// What a launch gives that finds no entry, which in some releases depends on whether HIP's first GPU has one.
int no_entry_outcome(const UnitCheck& check, const Selection& unmatched) {
  const std::vector<TargetId>& before = check.context.situation.before;
  const auto& after_served = check.release.no_entry_after_served_gpu;
  if (!check.unit.registered || !after_served || before.empty()) return unmatched.failure;
  return select_from(check.unit, before.front(), check.release).is_taken() ? *after_served : unmatched.failure;
}

/// A fat binary's entries are selected for all visible GPUs at once.
void check_other_gpus(UnitCheck& check, const Selection& own) {
  if (!check.unit.registered || !own.stops_at_unmatched_gpu) return;
  std::vector<TargetId> others = check.context.situation.before;
  if (check.release.mixed_gpus == MixedGpus::BreakAll) append(others, check.context.situation.after);
  for (const TargetId& other : others) {
    const Selection theirs = select_from(check.unit, other, check.release);
    if (theirs.outcome != Selection::Outcome::NothingFits) continue;
    check.add(check.finding(kStoppedByOtherGpu, {short_name(other)}), own.entry,
              check.selection_symptom(no_entry_outcome(check, theirs)));
    return;
  }
}

void check_taken_entry(UnitCheck& check, const Selection& selection) {
  const CodeObject& entry = *selection.entry;
  if (entry.header && selection.outcome == Selection::Outcome::TakenAsSpirv) {
    check.add(check.finding(kObjectMarkedSpirv, {}, {bundle_in_order_fix()}), &entry,
              check.symptom(check.unit.registered ? kOutcomeUnknown : check.failures.unreadable_compression));
  } else if (entry.header && !entry.problem && !loader_accepts(entry.header->target, check.gpu, check.release)) {
    add_mislabelled(check, entry, check.symptom(check.failures.refused));
  } else {
    check_selected_object(check, entry);
  }
}

}  // namespace

void check_bundle(UnitCheck& check) {
  using enum Selection::Outcome;
  const bool unpacks = check_compression(check);
  const Selection selection = select_from(check.unit, check.gpu, check.release);
  if (selection.outcome == NothingFits) {
    // It is worth knowing even where the bundle can't be unpacked, since mending that alone wouldn't help.
    const int outcome = unpacks ? no_entry_outcome(check, selection) : kOutcomeUnknown;
    explain_no_entry(check, check.selection_symptom(outcome)).unselected = true;
  }
  if (!unpacks) return;

  const auto refuse = [&](const Reason& reason, std::vector<std::string> facts, const char* fix) -> Fault& {
    const bool is_own_entry = selection.outcome != FatalId;
    return check.add(check.finding(reason, std::move(facts), {{Action::Rebuild, fix}}),
                     is_own_entry ? selection.entry : nullptr, check.selection_symptom(selection.failure));
  };
  switch (selection.outcome) {
    case NothingFits: break;
    case MalformedId:
      refuse(kMalformedId, {check.unit.malformed_id},
             "bundle it with whole triples in the ids: host-x86_64-unknown-linux-gnu-");
      break;
    case FatalId:
      refuse(kFatalId, {selection.entry->id->text},
             "bundle it again under a whole id, with a + or - after each feature")
          .unselected = true;
      break;
    case OutOfReach: refuse(kTableTooLong, {}, "rebuild for fewer targets, or with --offload-compress"); break;
    case Empty: refuse(kEmptyEntry, {}, "bundle it again, once the code object has been built"); break;
    case Taken:
    case TakenAsSpirv:
      check_other_gpus(check, selection);
      check_taken_entry(check, selection);
      break;
  }
}

}  // namespace gfxcheck
