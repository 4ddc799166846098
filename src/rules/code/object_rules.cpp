#include "rules/code/object_rules.h"

#include "codeobject/demangle.h"
#include "findings/fixes.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr Reason invalid(std::string_view wording) { return {Code::InvalidCodeObject, wording}; }

constexpr Reason kOtherAbi = invalid("has code for {0}, not for the HSA runtime");
constexpr Reason kNeverLinked = invalid("has a code object that was never linked");
constexpr Reason kOtherElfType = invalid("has a code object of an ELF type that can't be loaded");
constexpr Reason kOtherElfVersion = invalid("has a code object of an unknown ELF version");
constexpr Reason kNoTargetNote = invalid("has a code object of version 2 without the note that names its processor");
constexpr Reason kNoGenericVersion = invalid("has generic code without a generic version");
constexpr Reason kVersionRefused{Code::CodeObjectVersion, "has code object version {0}, which ROCm {rocm} can't load"};
constexpr Reason kVersionUnconfirmed{Code::CodeObjectVersion,
                                     "has code object version {0}, which ROCm {rocm} may not load (not confirmed)"};

constexpr Reason kNoMetadata = invalid("has no metadata note");
constexpr Reason kNoMetadataVersion = invalid("has metadata without a well-formed amdhsa.version");
constexpr Reason kNoKernelName = invalid("has a kernel without a name in its metadata");
constexpr Reason kNoWorkgroupSize = invalid("has a kernel without .max_flat_workgroup_size in its metadata");
constexpr Reason kNoNoteSection = invalid("has its metadata in no note section, which crashes ROCm {rocm}");
constexpr Reason kNotesUnmerged = invalid("has several metadata notes that can't be merged, so kernels are lost");

constexpr Reason kStripped = invalid("has a code object stripped of its symbol table");
constexpr Reason kStrippedCrashes =
    invalid("has a code object stripped of its symbol table, which crashes the runtime");
constexpr Reason kNothingToLoad = invalid("has a code object with nothing to load");
constexpr Reason kSectionlessKernel = invalid("has a kernel symbol that lies in no section");
constexpr Reason kNoDescriptor = invalid("lists kernels whose descriptors (NAME.kd) are missing or local");
constexpr Reason kCommonSymbols = invalid("has common symbols: {0}");
constexpr Reason kSectionlessVariables{Code::UndefinedSymbol,
                                       "has variables that lie in no section, which crashes the runtime: {0}"};

constexpr Reason kKeptRelocations = invalid("was linked with --emit-relocs, which ROCm {rocm} can't load");
constexpr Reason kUntypedSymbols = invalid("takes the address of symbols that have no type: {0}");
constexpr Reason kOtherRelocation = invalid("has a relocation that ROCm {rocm} can't apply ({0})");
constexpr Reason kOddRelocationSymbol = invalid("has a relocation against a kind of symbol that the loader refuses");
constexpr Reason kUndefinedSymbols{Code::UndefinedSymbol, "needs {0}, which nothing defines"};
constexpr Reason kDanglingSymbols{Code::UndefinedSymbol,
                                  "uses {0}, which nothing defines; it loads, with a wrong address"};

constexpr const char* kKeepNote = "rebuild it, and keep the .note section when linking and stripping";
constexpr const char* kLinkShared = "link it with ld.lld -shared";
constexpr const char* kCompilePic = "compile with -fPIC and link with ld.lld -shared";

const Reason& reason_for(MetadataFault fault) {
  if (fault == MetadataFault::NoNote) return kNoMetadata;
  if (fault == MetadataFault::NoVersion) return kNoMetadataVersion;
  return fault == MetadataFault::KernelWithoutName ? kNoKernelName : kNoWorkgroupSize;
}

const char* abi_name(ObjectHeader::Abi abi) {
  if (abi == ObjectHeader::Abi::Mesa) return "Mesa";
  return abi == ObjectHeader::Abi::Pal ? "PAL" : "another OS ABI";
}

Support version_support(int version, const Release& release) {
  if (version < 4) return release.objects_before_v4;
  if (version == 4) return Support::Yes;
  if (version == 5) return release.object_v5;
  return version == 6 ? release.object_v6 : Support::No;
}

bool is_supported_relocation(uint32_t type, const Release& release) {
  constexpr uint32_t kAbs32 = 6;
  constexpr uint32_t kRelative64 = 13;
  return (type >= 1 && type <= 3) || type == kRelative64 || (type == kAbs32 && release.applies_abs32_relocations);
}

/// The checks run in the runtime's own order.
class ObjectJudge {
 public:
  ObjectJudge(const TargetId& gpu, const Release& release)
      : judged_for_{gpu.processor, release.name}, release_(release) {}

  std::vector<Finding> judge(const CodeObject& object, Producer producer) {
    check_header(*object.header);
    if (!findings_.empty()) return std::move(findings_);
    check_version(object.header->version, producer);
    if (object.contents) {
      check_structure(*object.contents);
      check_relocations(*object.contents);
      check_undefined_symbols(*object.contents, object.header->version);
      check_notes_merged(*object.contents);
    }
    return std::move(findings_);
  }

 private:
  Finding& add(const Reason& reason, const char* fix, std::vector<std::string> facts = {}) {
    return findings_.emplace_back(finding_for(reason, judged_for_, std::move(facts), {{Action::Rebuild, fix}}));
  }

  /// It crashes unless an earlier step has refused the object already.
  Finding& add_crash(const Reason& reason, const char* fix, std::vector<std::string> facts = {}) {
    const bool is_first = verdict_of(findings_) != Verdict::Fail;
    Finding& finding = add(reason, fix, std::move(facts));
    if (is_first) finding.symptom = symptom_of(Stage::Load, kSegfault);
    return finding;
  }

  void check_header(const ObjectHeader& header) {
    if (header.abi != ObjectHeader::Abi::Hsa) {
      add(kOtherAbi, "compile for the triple amdgcn-amd-amdhsa", {abi_name(header.abi)});
    } else if (header.type == ObjectHeader::Type::Relocatable) {
      add(kNeverLinked, "link it: ld.lld -shared kernel.o -o kernel.co");
    } else if (header.type != ObjectHeader::Type::Linked) {
      add(kOtherElfType, kLinkShared);
    } else if (!header.is_current_elf) {
      add(kOtherElfVersion, "rebuild it");
    } else if (header.lacks_target_note) {
      add(kNoTargetNote, "rebuild with -mcode-object-version=4");
    } else if (header.target.processor.ends_with("-generic") && header.generic_version < 1) {
      add(kNoGenericVersion, "rebuild with -mcode-object-version=6");
    }
  }

  void check_version(int version, Producer producer) {
    const Support support = version_support(version, release_);
    if (support == Support::Yes) return;
    const Fix fix = object_version_fix(producer, release_.object_v5 == Support::Yes ? 5 : 4);
    const Reason& reason = support == Support::No ? kVersionRefused : kVersionUnconfirmed;
    Finding& finding = findings_.emplace_back(finding_for(reason, judged_for_, {std::to_string(version)}, {fix}));
    if (support == Support::Unconfirmed) finding.severity = Severity::Warning;
  }

  void check_structure(const ObjectContents& contents) {
    const bool has_metadata = contents.metadata_fault == MetadataFault::None;
    if (!has_metadata) add(reason_for(contents.metadata_fault), kKeepNote);
    if (!contents.has_symbol_table) {
      const char* fix = "rebuild it without stripping the GPU code (strip --strip-debug is safe)";
      if (release_.crashes_without_symbol_table && !contents.has_string_table) {
        add_crash(kStrippedCrashes, fix);
      } else {
        add(kStripped, fix);
      }
    }
    if (!contents.has_note_section && has_metadata && release_.crashes_without_note_section) {
      add_crash(kNoNoteSection, kKeepNote);
    }
    if (contents.has_sectionless_kernel) add(kSectionlessKernel, "link in the object that defines it");
    if (!contents.sectionless_variables.empty()) {
      add_crash(kSectionlessVariables, "link in the object that defines them, and compile with -fno-common",
                {some_names(contents.sectionless_variables)});
    }
    if (!contents.has_load_segment) add(kNothingToLoad, kLinkShared);
    if (!contents.kernels_without_descriptor.empty()) {
      Finding& finding = add(kNoDescriptor, "rebuild it, and keep the .kd symbols global when linking and stripping");
      finding.kernels = readable_names(contents.kernels_without_descriptor);
    }
    if (!contents.common_symbols.empty()) {
      add(kCommonSymbols, "compile with -fno-common", {some_names(contents.common_symbols)});
    }
  }

  void check_relocations(const ObjectContents& contents) {
    if (contents.keeps_relative_relocations && release_.reapplies_kept_relocations) {
      add(kKeptRelocations, "link it without --emit-relocs");
    }
    if (!contents.untyped_symbols.empty()) {
      add(kUntypedSymbols, "give each a type in the assembly source: .type NAME,@object",
          {some_names(contents.untyped_symbols)});
    }
    for (const uint32_t type : contents.relocation_types) {
      if (is_supported_relocation(type, release_)) continue;
      add(kOtherRelocation, kCompilePic, {relocation_name(type)});
      break;
    }
    if (contents.has_odd_relocation_symbol) add(kOddRelocationSymbol, kCompilePic);
  }

  void check_undefined_symbols(const ObjectContents& contents, int version) {
    const auto add_symbols = [&](const auto& symbols, const auto& users, Severity severity) {
      Finding& finding = findings_.emplace_back(undefined_symbols_finding(symbols, severity, version));
      finding.judged_for = judged_for_;
      finding.kernels = readable_names(users);
    };
    if (!contents.undefined_symbols.empty()) {
      add_symbols(contents.undefined_symbols, contents.kernels_using_undefined, Severity::Error);
    }
    if (!contents.dangling_symbols.empty() && contents.sectionless_variables.empty()) {
      add_symbols(contents.dangling_symbols, contents.kernels_using_dangling, Severity::Warning);
    }
  }

  void check_notes_merged(const ObjectContents& contents) {
    if (contents.unmerged_kernels.empty()) return;
    Finding& finding = add_crash(kNotesUnmerged,
                                 "build all its objects with one code object version, and link them with -fgpu-rdc if "
                                 "more than one uses printf");
    finding.kernels = readable_names(contents.unmerged_kernels);
    if (finding.symptom) finding.symptom->text = "an abort in hipModuleGetFunction";
  }

  JudgedFor judged_for_;
  const Release& release_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<std::string> readable_names(const std::vector<std::string>& names) {
  constexpr size_t kMostNames = 64;
  std::vector<std::string> readable;
  for (const std::string& name : std::span(names).first(std::min(names.size(), kMostNames))) {
    readable.push_back(demangle(name));
  }
  return readable;
}

std::string some_names(const std::vector<std::string>& names) {
  return join_some(readable_names(names), 8, names.size());
}

Finding undefined_symbols_finding(const std::vector<std::string>& symbols, Severity severity, int version) {
  Finding finding = finding_for(severity == Severity::Error ? kUndefinedSymbols : kDanglingSymbols, {},
                                {some_names(symbols)}, undefined_symbol_fixes(symbols, version));
  finding.severity = severity;
  return finding;
}

std::vector<Finding> check_object(const CodeObject& object, Producer producer, const TargetId& gpu,
                                  const Release& release) {
  return ObjectJudge(gpu, release).judge(object, producer);
}

}  // namespace gfxcheck
