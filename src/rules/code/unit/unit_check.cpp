#include "rules/code/unit/unit_check.h"

#include <algorithm>

#include "findings/fixes.h"
#include "rocm/compatibility.h"
#include "rocm/runtime_release.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

constexpr Reason kFormTooNew{Code::CodeObjectVersion, "has code for {gpu} only as {0}, which ROCm {rocm} can't load"};
constexpr Reason kFormNotFound{Code::CodeObjectVersion,
                               "has code for {gpu} only as {0}, which ROCm {rocm} can't load from this bundle"};

/// Windows has a runtime of its own, of which only the choice of code is known to be the same.
const Release& release_that_loads(const FileContents& contents, const Situation& situation) {
  const Release& asked = situation.release;
  if (!contents.is_windows()) return asked;
  const Release* imported = release_of_imports(contents.host->needed);
  if (imported == nullptr) return all_releases().back();
  return imported->hip_soname() == asked.hip_soname() && !asked.debian ? asked : *imported;
}

Symptom variable_symptom(int outcome) {
  Symptom symptom{.stage = Stage::Load, .text = "it has no kernels, but a call that uses one of its variables "};
  symptom.crash = outcome == kSegfault;
  symptom.hip_error = symptom.crash ? 0 : outcome;
  symptom.text += symptom.crash ? "crashes" : "fails";
  symptom.text += ", such as hipMemcpyToSymbol";
  return symptom;
}

}  // namespace

UnitCheck::UnitCheck(const UnitContext& unit_context, const LoadUnit& checked, std::vector<Fault>& faults)
    : context(unit_context),
      file(context.inventory.files[context.file]),
      unit(checked),
      gpu(context.situation.gpu),
      release(release_that_loads(*file.contents, context.situation)),
      failures(failures_of(unit, release)),
      faults_(faults) {}

Finding UnitCheck::finding(const Reason& reason, std::vector<std::string> facts, std::vector<Fix> fixes) const {
  return finding_for(reason, {gpu.processor, release.name}, std::move(facts), std::move(fixes));
}

std::optional<Symptom> UnitCheck::symptom(int outcome) const {
  if (file.contents->is_windows() || unit.loader != Loader::Hip || outcome == kOutcomeUnknown) return std::nullopt;
  if (!unit.registered) return symptom_of(Stage::Load, outcome);
  return has_no_kernels() ? variable_symptom(kOutcomeUnknown) : symptom_of(Stage::Launch, outcome);
}

std::optional<Symptom> UnitCheck::selection_symptom(int outcome) const {
  constexpr int kInvalidKernelFile = 218;
  auto seen = symptom(outcome);
  if (!seen || !unit.registered) return seen;
  // Such a release crashes on a compressed bundle as it selects. Any other segmentation fault waits for the launch.
  const bool misreads_bundle = outcome == kSegfault && unit.compression != 0 && release.compressed_v2 == Support::No;
  if (outcome == kAbort || misreads_bundle) return symptom_of(Stage::Init, outcome);
  return has_no_kernels() ? variable_symptom(release.gaps_spread ? kSegfault : kInvalidKernelFile) : seen;
}

Fault& UnitCheck::add(Finding found, const CodeObject* object, std::optional<Symptom> seen) {
  found.paths = {unit_path(file, unit)};
  found.symptom = std::move(seen);
  return faults_.emplace_back(Fault{.finding = std::move(found),
                                    .file = context.file,
                                    .unit = &unit,
                                    .object = object != nullptr ? object : described_object()});
}

Fault& UnitCheck::add_gap(std::optional<Symptom> seen) {
  std::vector<TargetId> targets;
  targets.reserve(unit.objects.size());
  for (const CodeObject& object : unit.objects) targets.push_back(object.target);
  Fault& fault = faults_.emplace_back(gap_fault(context, &unit, std::move(targets)));
  fault.object = described_object();
  fault.finding.symptom = std::move(seen);
  return fault;
}

void UnitCheck::add_damage(const Problem& problem) {
  faults_.push_back(whole_fault(problem_finding(unit_path(file, unit), problem), context.file));
  faults_.back().unit = &unit;
}

Fault& UnitCheck::add_form_not_taken(const CodeObject& object, std::optional<Symptom> seen) {
  const bool is_spirv = object.target.processor == kSpirvTarget;
  const bool knows_form = is_spirv ? release.spirv : runs_on(object.target, gpu, release);
  return add(finding(knows_form ? kFormNotFound : kFormTooNew, {is_spirv ? "SPIR-V" : object.target.processor},
                     rebuild_fixes(file.contents->producer, file.path.name(), gpu.processor)),
             object.contents ? &object : nullptr, std::move(seen));
}

const CodeObject* UnitCheck::described_object() const {
  return find_where(unit.objects, [](const CodeObject& object) { return object.contents != nullptr; });
}

bool UnitCheck::has_no_kernels() const {
  const auto has_kernels = [](const CodeObject& object) {
    return object.contents &&
           (object.contents->kernel_count > 0 || object.contents->metadata_fault != MetadataFault::None);
  };
  return described_object() != nullptr && std::ranges::none_of(unit.objects, has_kernels);
}

Fix bundle_in_order_fix() { return {Action::Rebuild, "bundle it again, with --targets in the order of the inputs"}; }

}  // namespace gfxcheck
