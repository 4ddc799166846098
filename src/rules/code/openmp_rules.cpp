// OpenMP's runtimes, clang's libomptarget and GCC's libgomp, don't use HIP. Each chooses an image itself and gives it
// to the HSA runtime that lies under HIP. So the checks on an object hold, but not HIP's errors, its variables, its
// trouble with other GPUs, or Debian's fallback between processors. docs/deployments.md says what was measured.
#include "rules/code/openmp_rules.h"

#include <fmt/core.h>

#include <algorithm>

#include "rocm/compatibility.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

constexpr Reason kGenericImageInDoubt{
    Code::TargetMissing,
    "has code for {gpu} only as a generic target, which its libomptarget may not take (not confirmed)"};
constexpr Reason kOldLibomptarget{Code::MixedRuntime,
                                  "needs LLVM 19's libomptarget, which doesn't find {gpu} under ROCm {rocm}"};
constexpr Reason kOldLibomptargetInDoubt{
    Code::MixedRuntime,
    "needs LLVM 19's libomptarget, which may not find {gpu} under ROCm 6.4 or later and then runs on the CPU"};
constexpr Reason kDefaultDeviceLacksCode{
    Code::MixedGpus, "has code for {gpu}, but not for {0}, which is OpenMP's default device since it comes first"};

bool has_image(const LoadUnit& unit, const TargetId& gpu, Relation least) {
  return std::ranges::any_of(unit.objects, [&](const CodeObject& object) {
    return relation_of(object.target, gpu) >= least && features_fit(object.target, gpu);
  });
}

/// Judges the unit as HSA would, and gives each failure the symptom for a missing image or for a refused one. Returns
/// whether it loads.
bool check_through_hsa(const UnitContext& context, const LoadUnit& unit, const Symptom& missing, const Symptom& refused,
                       std::vector<Fault>& faults) {
  Release release = context.situation.release;
  release.processor_fallback = false;
  const Situation alone{context.situation.gpu, release};
  const size_t first = faults.size();
  check_unit({context.inventory, alone, context.file}, unit, faults);

  bool loads = true;
  for (Fault& fault : std::span(faults).subspan(first)) {
    fault.finding.symptom.reset();
    if (verdict_of(fault.finding) != Verdict::Fail) continue;
    loads = false;
    if (unit.kind != LoadUnit::Kind::Unlinked) fault.finding.symptom = fault.is_gap ? missing : refused;
  }
  return loads && unit.kind != LoadUnit::Kind::Unlinked;
}

void add_for_unit(Finding finding, const UnitContext& context, const LoadUnit& unit, std::vector<Fault>& faults) {
  finding.paths = {unit_path(context.inventory.files[context.file], unit)};
  faults.push_back({std::move(finding), context.file, &unit});
}

/// Where HSA lists a generic target after the GPU's own, this version finds no device for the GPU's own code.
bool is_misled_by_generic_target(const UnitContext& context) {
  const auto& host = context.inventory.files[context.file].contents->host;
  const Processor* processor = context.situation.gpu.info();
  return host && has(host->needed, "libomptarget.so.19.1") && context.situation.release.generic_targets &&
         processor != nullptr && !processor->generic.empty();
}

}  // namespace

void check_libomptarget_unit(const UnitContext& context, const LoadUnit& unit, std::vector<Fault>& faults) {
  const Symptom on_the_cpu{.stage = Stage::Launch,
                           .text = "no error: it runs on the CPU instead. With OMP_TARGET_OFFLOAD=mandatory it aborts"};
  const Symptom refused{.stage = Stage::Launch,
                        .text = "an \"omptarget error\", or a run on the CPU unless OMP_TARGET_OFFLOAD=mandatory"};
  if (!check_through_hsa(context, unit, on_the_cpu, refused, faults)) return;

  const Situation& situation = context.situation;
  Finding warning;
  if (!has_image(unit, situation.gpu, Relation::Same)) {
    warning = finding_for(kGenericImageInDoubt, situation.judged_for(), {},
                          {{Action::Rebuild, "rebuild with --offload-arch=" + situation.gpu.processor}});
  } else if (is_misled_by_generic_target(context)) {
    const Fix fix{Action::Rebuild, "rebuild with the clang that comes with this ROCm"};
    if (situation.release.basis == Basis::Measured) {
      Finding error = finding_for(kOldLibomptarget, situation.judged_for(), {}, {fix});
      error.symptom = on_the_cpu;
      return add_for_unit(std::move(error), context, unit, faults);
    }
    warning = finding_for(kOldLibomptargetInDoubt, situation.judged_for(), {}, {fix});
  } else {
    return;
  }
  warning.severity = Severity::Warning;
  warning.fixes.push_back(
      {Action::Diagnose, "run it with OMP_TARGET_OFFLOAD=mandatory, which aborts if no GPU is used"});
  add_for_unit(std::move(warning), context, unit, faults);
}

void check_libgomp_unit(const UnitContext& context, const LoadUnit& unit, std::vector<Fault>& faults) {
  const Symptom incompatible{
      .text =
          "\"libgomp: GCN fatal error: GCN code object ISA ... is incompatible with GPU ISA ...\", and exit code 1"};
  const Symptom refused{.text = "\"libgomp: GCN fatal error\", and exit code 1"};
  if (!check_through_hsa(context, unit, incompatible, refused, faults)) return;

  // libomptarget leaves out a GPU that has no image; libgomp numbers them all, and starts on the first.
  const Situation& situation = context.situation;
  const auto has_code = [&](const TargetId& gpu) { return has_image(unit, gpu, Relation::Generic); };
  if (situation.before.empty() || has_code(situation.before.front())) return;
  const std::string index = std::to_string(situation.before.size());
  Finding finding = finding_for(kDefaultDeviceLacksCode, situation.judged_for(), {short_name(situation.before.front())},
                                {{Action::Environment, fmt::format("set OMP_DEFAULT_DEVICE={}", index), index}});
  finding.details = {{kNotAFix, "HIP_VISIBLE_DEVICES: OpenMP doesn't read it, though it obeys ROCR_VISIBLE_DEVICES"}};
  finding.symptom = incompatible;
  add_for_unit(std::move(finding), context, unit, faults);
}

}  // namespace gfxcheck
