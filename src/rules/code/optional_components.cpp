#include "rules/code/optional_components.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "rocm/known_libraries.h"
#include "rules/code/kpack_rules.h"
#include "rules/code/tensile_rules.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

// Several, so that a finding keeps the code of what is missing.
constexpr Reason kOptionalCodeMissing{Code::TargetMissing, "lacks {gpu} in {0}, which is optional"};
constexpr Reason kOptionalFeatureMissing{Code::FeatureMismatch,
                                         "lacks this xnack or sramecc setting of {gpu} in {0}, which is optional"};
constexpr Reason kOptionalFilesMissing{Code::KernelLibraryMissing, "lacks {gpu} in {0}, which is optional"};
constexpr Reason kOptionalFileMissing{Code::KernelLibraryMissing, "is missing for {gpu} from {0}, which is optional"};
constexpr Reason kOptionalKernelsMissing{Code::KernelLibraryMissing, "lacks {gpu} in some of {0}, which is optional"};

const KnownLibrary* if_optional(const KnownLibrary* known) {
  return known != nullptr && known->is_optional() ? known : nullptr;
}

/// The part that a bundle of another library belongs to, going by its kernels.
const KnownLibrary* built_in_part(const LoadUnit& unit) {
  const auto* object = find_where(unit.objects, [](const CodeObject& each) { return each.contents != nullptr; });
  if (object == nullptr) return nullptr;
  const KnownLibrary* found = nullptr;
  for (const std::string& name : object->contents->namespaces) {
    const KnownLibrary* part = library_of_namespace(name);
    // One kernel of the library's own in the bundle, and the gap is the library's.
    if (part == nullptr) return nullptr;
    if (found == nullptr) found = part;
  }
  return found;
}

/// Whether the optional parts are parts of something.
class Deployment {
 public:
  explicit Deployment(const Inventory& inventory) {
    for (const InventoryFile& file : inventory.files) {
      if (const KnownLibrary* part = optional_part_of(inventory, file)) {
        if (file.named) named_.insert(part);
      } else if (file.contents->has_gpu_code() && !is_archive_of_a_library(inventory, file)) {
        (file.from_system ? system_has_other_code_ : inputs_have_other_code_) = true;
      }
    }
  }

  /// What an input pulls in from the system doesn't make that input optional.
  bool can_do_without(const KnownLibrary& part, bool from_system) const {
    return !named_.contains(&part) && (inputs_have_other_code_ || (from_system && system_has_other_code_));
  }

 private:
  static bool is_archive_of_a_library(const Inventory& inventory, const InventoryFile& file) {
    return file.library && inventory.libraries[*file.library].kind == KernelLibrary::Kind::Kpack;
  }

  std::set<const KnownLibrary*> named_;
  bool inputs_have_other_code_ = false;
  bool system_has_other_code_ = false;
};

bool is_missing_file(const Fault& fault) {
  return fault.finding.cause.reason == &kSideFileMissing || fault.finding.cause.reason == &kSideFileForOtherXnack;
}

/// The part has code for the GPU, but not all of it.
bool is_partial_absence(const Fault& fault) {
  return is_missing_file(fault) || fault.finding.cause.reason == &kKpackEntriesMissing;
}

/// A program that needs the library itself seldom makes the few calls that an extra is for.
bool is_extra_of_needed_library(const Inventory& inventory, const KnownLibrary& part, const Fault& fault) {
  if (extra_of(part, fault.finding.paths.front().name()) == nullptr) return false;
  return std::ranges::any_of(inventory.files, [&](const InventoryFile& file) {
    return file.needed_by && !file.named && known_library(file) == &part;
  });
}

/// The optional part that a fault is in, if its deployment can do without it.
const KnownLibrary* excusable_part(const Inventory& inventory, const Deployment& deployment, const Fault& fault) {
  const InventoryFile* file = fault.file ? &inventory.files[*fault.file] : nullptr;
  const KnownLibrary* part = fault.library ? if_optional(inventory.libraries[*fault.library].known) : nullptr;
  if (part == nullptr && file != nullptr) part = optional_part_of(inventory, *file);
  if (part != nullptr) {
    const bool is_spare = is_extra_of_needed_library(inventory, *part, fault);
    return is_spare || deployment.can_do_without(*part, file != nullptr && file->from_system) ? part : nullptr;
  }

  // A library that has nothing but such kernels, as flash-attn has Composable Kernel's, can't do without them.
  part = file != nullptr && fault.unit != nullptr ? built_in_part(*fault.unit) : nullptr;
  const auto is_own = [](const LoadUnit& unit) { return built_in_part(unit) == nullptr; };
  return part != nullptr && std::ranges::any_of(file->contents->units, is_own) ? part : nullptr;
}

/// What is lost with a bundle that has only variables, where that is known to be little.
const Extra* excusable_variables(const Inventory& inventory, const Fault& fault) {
  if (!fault.file || fault.unit == nullptr || inventory.files[*fault.file].named) return nullptr;
  const KnownLibrary* known = known_library(inventory.files[*fault.file]);
  const auto* object = find_where(fault.unit->objects, [](const CodeObject& each) { return each.contents != nullptr; });
  return known != nullptr && object != nullptr && object->contents->kernel_count == 0 ? known->variables : nullptr;
}

const Reason& reason_for_excused(const Fault& fault) {
  if (is_missing_file(fault)) return kOptionalFileMissing;
  if (is_partial_absence(fault)) return kOptionalKernelsMissing;
  if (fault.finding.code == Code::FeatureMismatch) return kOptionalFeatureMissing;
  return fault.finding.code == Code::TargetMissing ? kOptionalCodeMissing : kOptionalFilesMissing;
}

void restate_as_loss(Fault& fault, const Reason& reason, const Situation& situation, std::string_view name,
                     std::string loss) {
  Finding warning = finding_for(reason, situation.judged_for(), {std::string(name)});
  warning.severity = Severity::Warning;
  warning.paths = std::move(fault.finding.paths);
  warning.details = {{"lost", std::move(loss)}};
  warning.lost_part = name;
  fault.finding = std::move(warning);
}

}  // namespace

const KnownLibrary* optional_part_of(const Inventory& inventory, const InventoryFile& file) {
  if (const KnownLibrary* known = known_library(file)) return if_optional(known);
  if (file.library) {
    // A kpack archive is shared by several libraries.
    const KernelLibrary& library = inventory.libraries[*file.library];
    return library.kind == KernelLibrary::Kind::Kpack ? nullptr : if_optional(library.known);
  }
  if (file.path.name().ends_with(".aks2")) return library_of_folder("aotriton.images");
  const std::vector<std::string_view> parts = split(file.relative_path, "/");
  for (size_t at = 0; at + 1 < parts.size(); ++at) {
    // Tensile's folders are known by their files, and a project may well have a folder named for such a library.
    const KnownLibrary* known = if_optional(library_of_folder(parts[at]));
    if (known == nullptr || known->side_files == KnownLibrary::SideFiles::Tensile) continue;
    if (known->subfolders.empty() || known->subfolders.has(parts[at + 1])) return known;
  }
  return nullptr;
}

void excuse_optional_components(const Inventory& inventory, const Situation& situation, std::vector<Fault>& faults) {
  const auto is_absence = [](const Fault& fault) { return fault.is_gap || is_partial_absence(fault); };
  if (std::ranges::none_of(faults, is_absence)) return;
  const Deployment deployment(inventory);
  std::vector<std::pair<Fault*, const KnownLibrary*>> excused;
  std::set<const KnownLibrary*> without_side_files;
  for (Fault& fault : faults) {
    const bool spreads = fault.unit != nullptr && fault.unit->registered && situation.release.gaps_spread;
    if (!is_absence(fault) || spreads) continue;
    if (const Extra* variables = excusable_variables(inventory, fault)) {
      restate_as_loss(fault, reason_for_excused(fault), situation, variables->name, std::string(variables->loss));
      continue;
    }
    const KnownLibrary* part = excusable_part(inventory, deployment, fault);
    if (part == nullptr) continue;
    excused.emplace_back(&fault, part);
    if (fault.is_gap && fault.library) without_side_files.insert(part);
  }
  for (const auto& [fault, part] : excused) {
    const Extra* extra = extra_of(*part, fault->finding.paths.front().name());
    const Reason& reason = reason_for_excused(*fault);
    if (without_side_files.contains(part)) {
      // Its side files and its own bundles are one loss.
      restate_as_loss(*fault, kOptionalFilesMissing, situation, part->name, std::string(part->loss));
    } else if (extra != nullptr) {
      restate_as_loss(*fault, reason, situation, extra->name, std::string(extra->loss));
    } else if (is_partial_absence(*fault)) {
      std::vector<Fix> fixes = fault->finding.fixes;
      restate_as_loss(*fault, reason, situation, part->name, "the calls that need what is missing fail; others work");
      fault->finding.fixes = std::move(fixes);
      fault->finding.lost_part = fmt::format("some of {}", part->name);
    } else {
      restate_as_loss(*fault, reason, situation, part->name, std::string(part->loss));
    }
  }
}

void excuse_optional_plugins(const Inventory& inventory, std::vector<Fault>& faults) {
  if (faults.empty()) return;
  const Deployment deployment(inventory);
  for (Fault& fault : faults) {
    if (!fault.file || fault.finding.code != Code::HostLibraryMissing) continue;
    const InventoryFile& file = inventory.files[*fault.file];
    const KnownLibrary* part = if_optional(known_library(file));
    if (part == nullptr || part->loaded_by_host.empty() || !deployment.can_do_without(*part, file.from_system))
      continue;
    Finding& finding = fault.finding;
    finding.severity = Severity::Warning;
    finding.symptom.reset();
    finding.details.push_back({"lost", std::string(part->loss)});
    finding.lost_part = part->name;
  }
}

}  // namespace gfxcheck
