// A program gets at a kernel in one of two ways. A fat binary's host registers each kernel's name, and HIP looks that
// up in the object's metadata at the first launch. A module's user calls hipModuleGetFunction, which knows only the
// functions in the object's .dynsym. Each outcome here was measured on all the runtimes of the conformance run.
#include "rules/code/launch_rules.h"

#include "rules/code/object_rules.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr Reason kExportsNothing{
    Code::InvalidCodeObject,
    "has a code object that was linked without -shared or with -pie, so HIP finds no kernel in it"};
constexpr Reason kNoFunction{Code::InvalidCodeObject, "lists kernels under names that no exported function has"};
constexpr Reason kVersion2Module{
    Code::InvalidCodeObject, "has code object version 2: it loads, but hipModuleGetFunction finds none of its kernels"};
constexpr Reason kTooMuchLds{Code::InvalidCodeObject,
                             "has kernels that need up to {0} of LDS (shared memory), and {gpu} has {1}"};
constexpr Reason kRegisteredKernels{Code::TargetMissing, "registers kernels that its code for {gpu} lacks: {0}"};
constexpr Reason kRegisteredVariables{Code::TargetMissing, "registers variables that its code for {gpu} lacks: {0}"};
constexpr Reason kOtherTargetsKernels{
    Code::TargetMissing,
    "has kernels for other GPUs that its code for {gpu} lacks, so asking for one there fails: {0}"};

/// `text` in place of the usual words, where HIP's errors apply at all.
std::optional<Symptom> worded(std::optional<Symptom> symptom, const char* text) {
  if (symptom) symptom->text = text;
  return symptom;
}

std::vector<std::string> names_lacking(const std::vector<std::string>& names, const NameSet& present) {
  std::vector<std::string> lacking;
  std::ranges::copy_if(names, std::back_inserter(lacking), [&](const auto& name) { return !present.contains(name); });
  return lacking;
}

Finding lacking_finding(const UnitCheck& check, const Reason& reason, const std::vector<std::string>& names) {
  const Fix fix{
      Action::Rebuild,
      "define them for every GPU: put an #if on the GPU (__gfx90a__ and the like) inside a kernel, not around it"};
  return check.finding(reason, {some_names(names)}, {fix});
}

void check_expected(UnitCheck& check, const ExpectedNames& expected, const CodeObject& object) {
  if (const auto kernels = names_lacking(expected.kernels, object.contents->kernel_names); !kernels.empty()) {
    // Without the host's word, the program may well know that the kernel is for other GPUs only.
    const bool certain = expected.source == ExpectedNames::Source::Host;
    Finding finding = lacking_finding(check, certain ? kRegisteredKernels : kOtherTargetsKernels, kernels);
    finding.kernels = readable_names(kernels);
    if (!certain) finding.severity = Severity::Warning;
    const Symptom abort{Stage::Launch, 0, true, "an abort at the launch of one: \"Cannot find Symbol\""};
    check.add(std::move(finding), &object, certain ? std::optional(abort) : std::nullopt);
  }
  if (const auto variables = names_lacking(expected.variables, object.contents->variable_names); !variables.empty()) {
    const Symptom abort{Stage::Launch, 0, true, "an abort in a call that uses one, such as hipMemcpyToSymbol"};
    check.add(lacking_finding(check, kRegisteredVariables, variables), &object, abort);
  }
}

void check_module_look_ups(UnitCheck& check, const CodeObject& object) {
  constexpr int kNotFound = 500;
  const ObjectContents& contents = *object.contents;
  const auto not_found =
      worded(check.symptom(kNotFound), "hipModuleGetFunction: error 500, \"named symbol not found\"");
  if (contents.exports_nothing) {
    const Fix fix{Action::Link, "link it with ld.lld -shared, and without -pie"};
    check.add(check.finding(kExportsNothing, {}, {fix}), &object, not_found);
  } else if (!contents.kernels_without_function.empty()) {
    const Fix fix{Action::Rebuild,
                  "make each .name in the metadata that of the kernel's function, and keep that global"};
    Finding finding = check.finding(kNoFunction, {}, {fix});
    finding.kernels = readable_names(contents.kernels_without_function);
    check.add(std::move(finding), &object, not_found);
  } else if (object.header->version == 2 && contents.kernel_count > 0) {
    Finding finding = check.finding(kVersion2Module, {}, {{Action::Rebuild, "rebuild with -mcode-object-version=4"}});
    finding.severity = Severity::Warning;
    check.add(std::move(finding), &object);
  }
}

void check_lds(UnitCheck& check, const CodeObject& object) {
  const Processor* processor = check.gpu.info();
  const std::vector<Kernel>& kernels = object.contents->most_lds_kernels;
  if (processor == nullptr || kernels.empty() || kernels.front().lds_bytes <= processor->lds_bytes) return;
  std::vector<std::string> names;
  for (const Kernel& kernel : kernels) {
    if (kernel.lds_bytes > processor->lds_bytes) names.push_back(kernel.name);
  }
  Finding finding =
      check.finding(kTooMuchLds, {counted(kernels.front().lds_bytes, "byte"), counted(processor->lds_bytes, "byte")},
                    {{Action::Rebuild, "make their __shared__ arrays or tiles smaller for this GPU"}});
  finding.kernels = readable_names(names);
  const int outcome = check.release.too_much_lds;
  check.add(std::move(finding), &object,
            check.symptom(outcome) ? std::optional(symptom_of(Stage::Launch, outcome)) : std::nullopt);
}

}  // namespace

void check_launch(UnitCheck& check, const CodeObject& object) {
  const bool is_hip_module =
      !check.unit.registered && (check.unit.loader == Loader::Hip || check.unit.loader == Loader::Sycl);
  if (is_hip_module) check_module_look_ups(check, object);
  if (check.unit.expected) check_expected(check, *check.unit.expected, object);
  check_lds(check, object);
}

void check_registered_names(const UnitContext& context, const LoadUnit& entry, const ExpectedNames& expected,
                            std::vector<Fault>& faults) {
  UnitCheck check(context, entry, faults);
  for (const CodeObject* object : selected_objects(entry, check.gpu, check.release)) {
    const bool is_sound =
        object->contents && !object->problem &&
        verdict_of(check_object(*object, Producer::Unknown, check.gpu, check.release)) == Verdict::Pass;
    if (is_sound) check_expected(check, expected, *object);
  }
}

}  // namespace gfxcheck
