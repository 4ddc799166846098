#include "commands/check/probe.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "commands/check/probe_findings.h"
#include "commands/check/probe_library.h"
#include "commands/check/probe_unit.h"
#include "probe/probe_error.h"
#include "rocm/runtime_release.h"
#include "rules/machine/access_rules.h"
#include "support/paths.h"
#include "support/ranges.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace gfxcheck {
namespace {

constexpr uint64_t kLongestTimeLimit = 7 * 24 * 3600;

// A distribution's build stands for the release that it is built from.
bool is_release(const HipLibrary& library, const Release& release) {
  const auto own = release_of_runtime(library.copy);
  return own && (own->release.version == release.version || has(own->alternatives, release.name));
}

bool says_release_lacks_gpu(const Fault& fault) {
  const Code code = fault.finding.code;
  return (code == Code::RuntimeTooOld || code == Code::RuntimeTooNew) && verdict_of(fault.finding) == Verdict::Fail;
}

/// Probes result after result, and keeps HIP running while they share a machine and a library.
class ProbeRun {
 public:
  ProbeRun(const CheckRequest& request, const Inventory& inventory, std::vector<HipLibrary> libraries, std::string lack)
      : request_(request), inventory_(inventory), libraries_(std::move(libraries)), lack_(std::move(lack)) {}

  ProbeAnswers probe(const GpuCase& which, const CodeVerdict& prediction) {
    ProbeResult result{.is_virtual = is_virtual()};
    std::vector<Finding> remarks;
    const std::optional<int> device = reach_device(which, prediction, result, remarks);
    std::vector<Fault> faults =
        device ? probe_units({*session_, *device, is_virtual()}, which.situation(), prediction, result)
               : prediction.faults;
    for (Finding& remark : remarks) faults.push_back(whole_fault(std::move(remark)));
    return {std::move(result), std::move(faults)};
  }

 private:
  bool is_virtual() const { return request_.probe.is_virtual; }

  /// Starts HIP, and gives its number for the GPU. If it has none, `result` and `remarks` say why.
  std::optional<int> reach_device(const GpuCase& which, const CodeVerdict& prediction, ProbeResult& result,
                                  std::vector<Finding>& remarks) {
    try {
      const HipLibrary& library = library_for(which.release);
      result.library = library.copy.path;
      start(which.machine, library);
      if (library.copy.version && !is_release(library, which.release)) {
        remarks.push_back({.code = Code::NotChecked,
                           .severity = Severity::Warning,
                           .message = fmt::format("the probe used ROCm {}, so it says nothing of {}",
                                                  version_label(library.copy), which.release.name)});
      }
    } catch (const std::runtime_error& error) {
      std::vector<Fix> fixes{get_hip_library()};
      if (!is_virtual()) fixes.push_back(use_virtual_gpu());
      remarks.push_back(probe_not_started(error.what(), std::move(fixes)));
      return std::nullopt;
    }

    const bool lacks_gpu = std::ranges::any_of(prediction.faults, says_release_lacks_gpu);
    if (const HipAnswer& start = session_->start(); !start.succeeded()) {
      const bool answered = start.kind == HipAnswer::Kind::Error || start.kind == HipAnswer::Kind::Crash;
      if (answered) result.symptom = symptom_of(Stage::Init, start);
      result.log = start.log;
      // A runtime that won't start on the virtual GPU is the very failure that was predicted.
      if (answered && lacks_gpu && is_virtual()) {
        result.verdict = Verdict::Fail;
      } else {
        remarks.push_back(probe_not_started(start, result.library, is_virtual()));
      }
      return std::nullopt;
    }

    const TargetId& gpu = which.gpu().reported;
    const std::optional<int> device = find_device(gpu, which.index);
    if (!device) {
      remarks.push_back(
          probe_not_started(fmt::format("HIP shows {}, and no {}", join(session_->devices()), to_string(gpu)),
                            is_virtual() ? std::vector<Fix>() : std::vector{use_virtual_gpu()}));
      return std::nullopt;
    }
    if (lacks_gpu) {
      remarks.push_back(
          disagreement(fmt::format("the probed runtime knows {}, though the rules say not", gpu.processor)));
    }
    if (auto difference = which.index == 0 ? compare_devices(which) : std::nullopt)
      remarks.push_back(std::move(*difference));
    return device;
  }

  /// A library that was named is used whatever the release; an installed one only for its own.
  const HipLibrary& library_for(const Release& release) const {
    if (libraries_.empty()) throw ProbeError(lack_);
    if (!request_.hip_library.empty()) return libraries_.front();
    const HipLibrary* library =
        find_where(libraries_, [&](const HipLibrary& each) { return is_release(each, release); });
    if (library == nullptr && !libraries_.front().copy.version) return libraries_.front();
    if (library == nullptr) throw ProbeError(fmt::format("no libamdhip64 of ROCm {} is installed", release.name));
    return *library;
  }

  void start(const Machine& machine, const HipLibrary& library) {
    const std::pair wanted{is_virtual() ? &machine : nullptr, &library};
    if (session_ && running_ == wanted) return;
    session_.reset();
    if (request_.inputs.progress) request_.inputs.progress("starting HIP");
    if (!scratch_) scratch_.emplace(request_.environment);
    session_.emplace(ProbeSetup{openable_path(library), is_virtual() ? std::optional(machine) : std::nullopt,
                                request_.environment, std::chrono::seconds(request_.probe.timeout_seconds)},
                     *scratch_);
    running_ = wanted;
  }

  std::string openable_path(const HipLibrary& library) {
    if (!library.file || path_on_disk(inventory_.files[*library.file], request_.inputs)) {
      return std::filesystem::absolute(library.copy.path);
    }
    if (unpacked_.empty()) {
      const std::string folder = join_path(scratch_->path(), "runtime");
      mkdir(folder.c_str(), S_IRWXU);
      unpacked_ = unpack_runtime(inventory_, *library.file, folder);
    }
    return unpacked_;
  }

  /// The device at the GPU's own place if that is it, else any like it.
  std::optional<int> find_device(const TargetId& gpu, size_t index) const {
    const std::vector<std::string>& devices = session_->devices();
    const auto is_it = [&](const std::string& name) {
      const auto target = parse_target_id(name);
      return !target || (target->processor == gpu.processor && features_fit(*target, gpu));
    };
    if (index < devices.size() && is_it(devices[index])) return static_cast<int>(index);
    const std::string* device = find_where(devices, is_it);
    return device != nullptr ? std::optional(static_cast<int>(device - devices.data())) : std::nullopt;
  }

  std::optional<Finding> compare_devices(const GpuCase& which) const {
    const Machine::Origin origin = which.machine.origin;
    if (origin == Machine::Origin::Named || (!is_virtual() && origin != Machine::Origin::Local)) return std::nullopt;
    std::vector<std::string> expected;
    expected.reserve(which.visible.size());
    for (const VisibleGpu& gpu : which.visible) expected.push_back(to_string(gpu.reported));
    if (expected == session_->devices()) return std::nullopt;
    return disagreement(
        fmt::format("HIP shows {}, where the rules expect {}", join(session_->devices()), join(expected)));
  }

  std::vector<Fault> probe_units(const ProbedDevice& device, const Situation& situation, const CodeVerdict& prediction,
                                 ProbeResult& result) const {
    std::map<const LoadUnit*, std::vector<Fault>> predicted_for;
    for (const Fault& fault : prediction.faults) predicted_for[fault.unit].push_back(fault);

    std::vector<Fault> faults;
    result.verdict = Verdict::Pass;
    size_t number = 0;
    for (const auto& [file, unit] : prediction.units) {
      if (request_.inputs.progress) {
        request_.inputs.progress(fmt::format("probing {} of {} on {}: {}", ++number, prediction.units.size(),
                                             situation.gpu.processor, inventory_.files[file].path.name()));
      }
      std::vector<Fault> own = std::exchange(predicted_for[unit], {});
      // An optional part that leaves this GPU out is never loaded on it.
      const bool left_out = std::ranges::any_of(
          own, [](const Fault& fault) { return fault.is_gap && fault.finding.severity != Severity::Error; });
      const UnitContext context{inventory_, situation, file};
      if (unit->loader != Loader::Hip) {
        own.push_back(not_probed_through_hip(context, *unit));
      } else if (const auto answer = left_out ? std::nullopt : probe_unit(device, context, *unit, request_.inputs)) {
        own = faults_after_answer(context, *unit, *answer, std::move(own));
        count(answer->hip, result);
      }
      append(faults, std::move(own));
    }
    // Kernel libraries can have faults in units that are not in the list.
    append(faults, std::exchange(predicted_for[nullptr], {}));
    for (auto& [unit, rest] : predicted_for) append(faults, std::move(rest));
    if (result.units == 0) result.verdict = Verdict::Unknown;
    return faults;
  }

  static void count(const HipAnswer& answer, ProbeResult& result) {
    const Verdict verdict = verdict_of(answer);
    result.verdict = std::max(result.verdict, verdict);
    if (verdict != Verdict::Unknown) ++result.units;
    if (verdict != Verdict::Fail || result.units_failed++ > 0) return;
    result.symptom = symptom_of(answer);
    result.log = answer.log;
  }

  const CheckRequest& request_;
  const Inventory& inventory_;
  std::vector<HipLibrary> libraries_;
  /// Why there are none.
  std::string lack_;
  // In this order, since the folder waits for the session's child.
  std::optional<ScratchFolder> scratch_;
  std::optional<ProbeSession> session_;
  std::pair<const Machine*, const HipLibrary*> running_;
  std::string unpacked_;
};

/// A real probe that is kept from the GPUs has not run, which is no fault of the files. They are judged as if the way
/// were open, and what closes it becomes the reason why the answer is unknown. False if nothing does.
bool set_access_aside(Question& question) {
  Machine* local =
      find_where(question.machines, [](const Machine& each) { return each.origin == Machine::Origin::Local; });
  const std::vector<Finding> findings = local != nullptr ? check_access(*local) : std::vector<Finding>();
  const Finding* obstacle = find_where(findings, [](const Finding& each) { return verdict_of(each) == Verdict::Fail; });
  if (obstacle == nullptr) return false;
  question.remarks.push_back(probe_not_started(obstacle->message, obstacle->fixes));
  question.remarks.back().fixes.push_back(use_virtual_gpu());
  local->host.reset();
  for (Gpu& gpu : local->gpus) gpu.access = Access::Granted;
  std::erase_if(question.machines, [](const Machine& machine) { return machine.gpus.empty(); });
  return true;
}

void remark_on_question(const CheckRequest& request, const Inventory& inventory, Question& question) {
  const bool kept_out = !request.probe.is_virtual && set_access_aside(question);
  if (question.machines.empty() && !kept_out) {
    question.remarks.push_back(probe_not_started("no GPU was found, and none was named", {use_virtual_gpu()}));
  }
  if (request.hip_library.empty() && inventory.runtime && !inventory.files[*inventory.runtime].from_system) {
    question.remarks.push_back({.code = Code::NotChecked,
                                .severity = Severity::Note,
                                .message = fmt::format("{} was not run; --hip-library bundled probes with it",
                                                       inventory.files[*inventory.runtime].path)});
  }
}

}  // namespace

Prober prepare_probe(const CheckRequest& request, const Inventory& inventory, Question& question) {
  const ProbeOptions& options = request.probe;
  if (!options.enabled && request.hip_library.empty()) return {};
  if (options.timeout_seconds == 0 || options.timeout_seconds > kLongestTimeLimit) {
    throw UsageError(fmt::format("--probe-timeout takes 1 to {} seconds", kLongestTimeLimit));
  }
  std::vector<HipLibrary> libraries;
  std::string lack;
  try {
    libraries = hip_libraries(request, inventory);
  } catch (const ProbeError& error) {
    if (!options.enabled) throw UsageError(error.what());
    lack = error.what();
  }
  if (question.releases.empty() && !libraries.empty()) {
    const HipLibrary& library = libraries.front();
    if (auto choice = release_of(library.copy, library.file ? "bundled: " : "")) {
      question.releases.push_back(std::move(*choice));
    } else if (!options.enabled) {
      throw UsageError(
          fmt::format("{} doesn't show which release of HIP it is; name one with --rocm", library.copy.path));
    }
  }
  if (!options.enabled) return {};
  remark_on_question(request, inventory, question);
  return [run = std::make_shared<ProbeRun>(request, inventory, std::move(libraries), std::move(lack))](
             const GpuCase& which, const CodeVerdict& prediction) { return run->probe(which, prediction); };
}

}  // namespace gfxcheck
