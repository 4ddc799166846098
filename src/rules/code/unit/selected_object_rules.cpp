// An object has been chosen. This is whether it is a code object that was read, and what the user sees of each thing
// that object_rules.h finds wrong inside it.
#include "codeobject/demangle.h"
#include "findings/fixes.h"
#include "rocm/compatibility.h"
#include "rules/code/launch_rules.h"
#include "rules/code/object_rules.h"
#include "rules/code/unit/unit_check.h"

namespace gfxcheck {
namespace {

constexpr Reason kOnlySpirv{Code::NotChecked, "has code for {gpu} only as SPIR-V, which HIP compiles when it loads it"};
constexpr Reason kForeignElf{Code::InvalidCodeObject, "has an entry that is an ELF file for another machine"};
constexpr Reason kUnlinkedBitcode{Code::InvalidCodeObject, "has bitcode that was never linked"};
constexpr Reason kNotAnObject{Code::InvalidCodeObject, "has an entry that is not a code object"};
constexpr Reason kObjectNotRead{Code::NotChecked,
                                "has code that ROCm {rocm} would load on {gpu}, and that was not read"};
constexpr Reason kGenericUnconfirmed{Code::CodeObjectVersion,
                                     "has code for {gpu} only as {0}, which ROCm {rocm} may not load (not confirmed)"};
constexpr Reason kNeedsHostcall{
    Code::PcieAtomics, "has kernels that use hostcall, and the link to this GPU lacks atomics; they fail if launched"};

void explain_other_format(UnitCheck& check, const CodeObject& object) {
  if (object.target.processor == kSpirvTarget) {
    check.add(check.finding(kOnlySpirv, {}, {{Action::Probe, "ask the runtime itself: --probe"}}), &object);
  } else if (object.format == CodeObject::Format::ForeignElf) {
    check.add(check.finding(kForeignElf, {}, {bundle_in_order_fix()}), &object, check.symptom(check.failures.refused));
  } else {
    const bool bitcode = object.format == CodeObject::Format::Bitcode;
    const Fix fix{Action::Rebuild, bitcode ? "link it (hipcc -fgpu-rdc --hip-link), or compile without -fgpu-rdc"
                                           : "bundle the linked code object, as hipcc --genco does"};
    check.add(check.finding(bitcode ? kUnlinkedBitcode : kNotAnObject, {}, {fix}), &object,
              check.symptom(check.failures.not_an_object));
  }
}

/// How HIP ends if it gives up on opening the file, which is before it can meet any other defect.
std::optional<int> opening_failure(const UnitCheck& check, const CodeObject& object) {
  const bool alone = check.unit.kind != LoadUnit::Kind::Bundle && check.unit.kind != LoadUnit::Kind::Kpack;
  if (object.header->abi != ObjectHeader::Abi::Hsa) {
    return alone && check.release.checks_abi_first ? std::optional(check.release.not_an_image) : std::nullopt;
  }
  // Older releases open a stripped file, and crash later.
  const bool stripped = object.contents && !object.contents->has_symbol_table && !object.contents->has_string_table &&
                        !check.release.crashes_without_symbol_table;
  if (!stripped && object.header->type != ObjectHeader::Type::Other) return std::nullopt;
  return alone ? check.failures.unopenable : check.failures.unopenable_entry;
}

std::optional<Symptom> symptom_of_defect(const UnitCheck& check, const CodeObject& object, const Finding& defect) {
  if (defect.severity != Severity::Error) return std::nullopt;
  if (const auto outcome = opening_failure(check, object)) return check.symptom(*outcome);
  auto refusal = check.symptom(check.failures.refused);
  if (!refusal || !defect.symptom) return refusal;
  // The defect's own symptom is that of a module load.
  if (!check.unit.registered) return defect.symptom;
  return defect.symptom->crash ? check.symptom(kSegfault) : refusal;
}

void warn_of_unconfirmed_generic(UnitCheck& check, const CodeObject& object) {
  const TargetId& code = object.header->target;
  if (relation_of(code, check.gpu) != Relation::Generic || !code.info()->has(kSinceUnconfirmed)) return;
  Finding finding =
      check.finding(kGenericUnconfirmed, {code.processor},
                    rebuild_fixes(check.file.contents->producer, check.file.path.name(), check.gpu.processor));
  finding.severity = Severity::Warning;
  check.add(std::move(finding), &object);
}

void warn_of_hostcall(UnitCheck& check, const CodeObject& object) {
  constexpr int kIllegalState = 401;
  if (!check.context.situation.lacks_atomics || object.contents->hostcall_kernels.empty()) return;
  Finding finding = check.finding(kNeedsHostcall, {}, pcie_atomics_fixes());
  finding.severity = Severity::Warning;
  for (const std::string& name : object.contents->hostcall_kernels) finding.kernels.push_back(demangle(name));
  check.add(std::move(finding), &object, symptom_of(Stage::Launch, kIllegalState));
}

}  // namespace

void check_selected_object(UnitCheck& check, const CodeObject& object) {
  if (object.problem) return check.add_damage(*object.problem);
  if (!object.header) return explain_other_format(check, object);
  if (check.file.contents->is_windows()) return;

  std::vector<Finding> defects = check_object(object, check.file.contents->producer, check.gpu, check.release);
  const bool is_refused = verdict_of(defects) == Verdict::Fail;
  for (Finding& defect : defects) {
    auto seen = symptom_of_defect(check, object, defect);
    check.add(std::move(defect), &object, std::move(seen));
  }
  warn_of_unconfirmed_generic(check, object);
  if (object.contents) {
    if (!is_refused) check_launch(check, object);
    warn_of_hostcall(check, object);
  } else if (!is_refused) {
    check.add(check.finding(kObjectNotRead, {}, {{Action::Recheck, "check this file by itself, for this GPU"}}),
              &object);
  }
}

}  // namespace gfxcheck
