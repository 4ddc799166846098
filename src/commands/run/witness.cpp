#include "commands/run/witness.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "codeobject/demangle.h"
#include "support/paths.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

constexpr Reason kLoadedAfterAll{Code::ProbeDisagrees,
                                 "has code that ROCm {rocm} loaded on {gpu}, though the rules say that it can't"};

std::string without_parameters(const std::string& function) {
  int depth = 0;
  for (size_t at = function.size(); function.ends_with(')') && at-- > 0;) {
    if (function[at] == ')') ++depth;
    if (function[at] == '(' && --depth == 0) return function.substr(0, at);
  }
  return function;
}

/// The file itself need not be there.
std::string without_links(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(path, ignored);
}

bool is_known_to_fail(const Fault& fault) { return verdict_of(fault.finding) == Verdict::Fail; }

bool crashes_at_start(const Fault& fault) {
  const auto& symptom = fault.finding.symptom;
  return fault.file && is_known_to_fail(fault) && symptom && symptom->stage == Stage::Init && symptom->crash;
}

/// The errors among the faults that fit. If there are none the warnings, such as that an optional part has no code.
template <class Predicate>
std::vector<Fault*> gravest(std::vector<Fault>& faults, Predicate fits) {
  std::vector<Fault*> errors;
  std::vector<Fault*> warnings;
  for (Fault& fault : faults) {
    if (!fits(fault) || fault.finding.code == Code::NotChecked) continue;
    if (is_known_to_fail(fault)) errors.push_back(&fault);
    if (fault.finding.severity == Severity::Warning) warnings.push_back(&fault);
  }
  return errors.empty() ? warnings : errors;
}

/// The other bundles of a file that have the same fault go with the one that was hit, so that it is said once.
void mark_seen(const std::vector<Fault*>& causes, std::vector<Fault>& faults, const Symptom& symptom,
               const std::vector<Detail>& details) {
  for (Fault* cause : causes) {
    if (is_seen(cause->finding)) continue;
    const Finding original = cause->finding;
    for (Fault& fault : faults) {
      Finding& finding = fault.finding;
      const bool is_alike = fault.file == cause->file && finding.code == original.code &&
                            finding.cause == original.cause && finding.severity == original.severity;
      if (!is_alike || is_seen(finding)) continue;
      finding.severity = Severity::Error;
      finding.symptom = symptom;
      finding.details.insert(finding.details.begin(), details.begin(), details.end());
    }
  }
}

}  // namespace

std::vector<Detail> call_details(const WatchedCall& failure) {
  std::vector<Detail> details;
  if (!failure.kernel.empty()) details.push_back({"failed on", without_parameters(demangle(failure.kernel))});
  if (failure.code.in_memory) {
    details.push_back({"came from", "memory: compiled at run time, or read by the program itself"});
  }
  return details;
}

std::vector<Detail> Witness::circumstances_of(const WatchedCall& failure) const {
  std::vector<Detail> details = call_details(failure);
  const auto is_late = [&](const LoadedObject& object) { return object.late && object.path == failure.code.path; };
  if (std::ranges::any_of(seen_.processes,
                          [&](auto* process) { return std::ranges::any_of(process->objects, is_late); })) {
    details.push_back({"opened", "late, after HIP had started"});
  }
  return details;
}

Witness::Faults Witness::side_file_faults(const std::string& library, std::vector<Fault>& faults) const {
  const auto owner = files_.find(library);
  return gravest(faults, [&](const Fault& fault) {
    return owner && fault.library && fault.finding.code == Code::KernelLibraryMissing &&
           files_.inventory().libraries[*fault.library].owner == owner;
  });
}

Witness::Faults Witness::causes_of(const WatchedCall& failure, std::vector<Fault>& faults,
                                   const Release& release) const {
  if (failure.result == kHipErrorNoDevice) return {};
  if (failure.is_start()) return failure.result ? Faults() : gravest(faults, crashes_at_start);
  if (lacks_its_file(failure)) return side_file_faults(failure.caller, faults);
  const bool is_refused = is_refusal(failure, ending_);
  for (const auto& place : {files_.original_of(failure.code), files_.place_of(failure.code)}) {
    if (!place) continue;
    const Faults own = gravest(faults, [&](const Fault& fault) {
      if (fault.finding.code == Code::KernelLibraryMissing && place->unit != nullptr) return false;
      const auto& predicted = fault.finding.symptom;
      if (!is_refused && !(predicted && predicted->hip_error == failure.result)) return false;
      return fault.file == place->file && (place->unit == nullptr || fault.unit == place->unit);
    });
    if (!own.empty()) return own;
  }
  if (!failure.code.address || !is_refused) return {};
  // The library's code may have been moved to kpack archives, or have been stopped by another library's.
  const auto owner = files_.find(failure.code.path);
  return gravest(faults, [&](const Fault& fault) {
    const KernelLibrary* library = fault.library ? &files_.inventory().libraries[*fault.library] : nullptr;
    const bool in_archive =
        library != nullptr && library->kind == KernelLibrary::Kind::Kpack && library->owner == owner;
    return in_archive || (fault.unselected && release.gaps_spread) || (!failure.result && crashes_at_start(fault));
  });
}

// The process died, though in no call that is watched.
void Witness::explain_deaths(const WatchedProcess& process, std::vector<Fault>& faults) const {
  if (!process.aborted_by.empty()) {
    const Symptom symptom{.stage = Stage::Load,
                          .crash = true,
                          .text = fmt::format("an abort in {}", base_name(process.aborted_by)),
                          .seen = true};
    mark_seen(side_file_faults(process.aborted_by, faults), faults, symptom, {});
  }
  const auto is_hip_call = [](const WatchedCall& call) { return !call.is_hsa(); };
  const bool died = !process.aborted_by.empty() || ending_.crash_signal() != 0;
  if (died && process.started_runtime && std::ranges::none_of(process.calls, is_hip_call)) {
    const Symptom symptom{.stage = Stage::Init, .crash = true, .text = "a crash as HIP started", .seen = true};
    mark_seen(gravest(faults, crashes_at_start), faults, symptom, {});
  }
}

// Most such tries are part of a search. One counts only if the rules know that the library needs that very file.
void Witness::explain_missed_files(const WatchedProcess& process, std::vector<Fault>& faults) const {
  std::set<std::string> missed;
  for (const std::string& path : process.missed_files) missed.insert(without_links(path));
  for (Fault& fault : faults) {
    if (missed.empty() || !fault.library || fault.finding.code != Code::KernelLibraryMissing) continue;
    // An optional part's file is the cause only of a program that has failed.
    if (is_seen(fault.finding) || (ending_.succeeded() && !is_known_to_fail(fault))) continue;
    std::vector<ShownPath> wanted = fault.finding.paths;
    for (const auto& [gpu, set] : files_.inventory().libraries[*fault.library].sets) {
      if (fault.is_gap && !set.has_index) wanted.push_back(set.index_path);
    }
    const ShownPath* path =
        find_where(wanted, [&](const ShownPath& each) { return missed.contains(without_links(each.text())); });
    if (path == nullptr) continue;
    fault.finding.severity = Severity::Error;
    fault.finding.symptom = {.stage = Stage::Load, .text = "the library tried to open it, in vain", .seen = true};
    if (fault.is_gap) fault.finding.symptom->text = fmt::format("the library tried to open {}, in vain", path->name());
  }
}

// OpenMP's and SYCL's runtimes choose among their images themselves, so that no call fails when none fits.
void Witness::explain_fallback(std::vector<Fault>& faults) const {
  const auto has_loaded = [](const WatchedProcess* process) {
    return std::ranges::any_of(process->calls,
                               [](const WatchedCall& call) { return call.is_load() && call.succeeded(); });
  };
  const auto has_started = [](const WatchedProcess* process) { return process->started_runtime; };
  if (std::ranges::any_of(seen_.processes, has_loaded) || std::ranges::none_of(seen_.processes, has_started)) return;
  const Faults causes = gravest(faults, [](const Fault& fault) {
    const bool finds_no_image = (fault.is_gap && is_known_to_fail(fault)) || fault.finding.code == Code::MixedRuntime;
    return finds_no_image && fault.unit != nullptr && fault.unit->loader != Loader::Hip;
  });
  const char* const text = ending_.succeeded() ? "no code was loaded on the GPU, and the program went on without it"
                                               : "no code was loaded on the GPU";
  mark_seen(causes, faults, {.stage = Stage::Load, .text = text, .seen = true}, {});
}

std::set<const LoadUnit*> Witness::units_used_on(size_t device) const {
  std::set<CodeSource> sources;
  for (const WatchedProcess* process : seen_.processes) {
    for (const WatchedCall& call : process->calls) {
      const bool is_use = call.uses_code() && call.succeeded() && static_cast<size_t>(call.device) == device;
      if (is_use && call.code.address) sources.insert(call.code);
    }
  }
  std::set<const LoadUnit*> units;
  for (const CodeSource& source : sources) {
    if (const auto place = files_.place_of(source); place && place->unit != nullptr) units.insert(place->unit);
  }
  return units;
}

ProbeAnswers Witness::testify(const GpuCase& which, const CodeVerdict& prediction) {
  std::vector<Fault> faults = prediction.faults;
  std::map<std::pair<CodeSource, std::optional<int>>, bool> known;
  std::set<FileId> copies;
  for (const WatchedCall* failure : seen_.failures) {
    // HSA's calls don't tell the device, and HIP's start and registrations concern them all.
    const bool has_device = failure->uses_code() && !failure->is_hsa();
    if (has_device && static_cast<size_t>(failure->device) != which.index) continue;
    const auto [explained, is_new] = known.try_emplace({failure->code, failure->result});
    if (is_new || failure->is_start()) {
      const Faults causes = causes_of(*failure, faults, which.release);
      mark_seen(causes, faults, seen_symptom(*failure, ending_), circumstances_of(*failure));
      explained->second = !causes.empty();
    }
    if (explained->second) explained_.insert(failure);
    if (const auto copy = failure->code.in_memory ? files_.find(failure->code.path) : std::nullopt)
      copies.insert(*copy);
  }
  for (const WatchedProcess* process : seen_.processes) {
    explain_deaths(*process, faults);
    explain_missed_files(*process, faults);
  }
  explain_fallback(faults);

  std::erase_if(faults, [&](const Fault& fault) {
    if (!fault.file || is_seen(fault.finding)) return false;
    const bool belongs = files_.was_loaded(*fault.file) || files_.inventory().files[*fault.file].library;
    return !belongs || copies.contains(*fault.file);
  });
  const std::set<const LoadUnit*> used = faults.empty() ? std::set<const LoadUnit*>() : units_used_on(which.index);
  for (Fault& fault : faults) {
    Finding& finding = fault.finding;
    if (finding.paths.empty() || is_seen(finding) || finding.severity != Severity::Error) continue;
    if (fault.unselected && used.contains(fault.unit)) {
      const std::vector<ShownPath> paths = finding.paths;
      fault = {finding_for(kLoadedAfterAll, which.situation().judged_for()), fault.file, fault.unit};
      finding.paths = paths;
    } else {
      finding.details.push_back({"not hit", "this run did not get to that code"});
    }
    finding.severity = Severity::Warning;
  }
  return {.faults = std::move(faults)};
}

}  // namespace gfxcheck
