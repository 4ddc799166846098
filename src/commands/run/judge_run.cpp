#include "commands/run/judge_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "commands/run/refused_libraries.h"
#include "commands/run/run_findings.h"
#include "commands/run/witness.h"
#include "machine/sources.h"
#include "probe/virtual_machine.h"
#include "rocm/rocm_library.h"
#include "support/paths.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

constexpr const char* kImageName = "code in memory";

bool is_gpu_runtime(std::string_view name) {
  const std::string stem = library_stem(base_name(name));
  return stem == "amdhip64" || stem == "hsa-runtime64";
}

std::vector<std::string> runtimes_of(const WatchedProcess& process) {
  std::vector<std::string> paths;
  for (const LoadedObject& object : process.objects) {
    if (object.runtime != kNoRuntime && object.is_open) add_unique(paths, object.path);
  }
  return paths;
}

/// Errors that were seen come first, and of those the one about `first_path`.
void put_seen_first(std::vector<Finding>& findings, const std::string& first_path) {
  std::ranges::stable_sort(findings, {}, [&](const Finding& finding) {
    return std::pair(place_in_report(finding), !has(finding.paths, ShownPath(first_path)));
  });
}

class RunJudge {
 public:
  RunJudge(const RunRequest& request, const std::optional<Machine>& virtual_machine, const WatchedCommand& watched,
           ImageNames& image_names)
      : request_(request),
        virtual_machine_(virtual_machine),
        watched_(watched),
        image_names_(image_names),
        any_code_loaded_(std::ranges::any_of(watched.record.processes, has_loaded_code)) {}

  JudgedRun judge_all() {
    CheckReport& check = judged_.check;
    judged_.run.ending = watched_.ending;
    for (const auto& [key, processes] : groups()) judge_group(processes);
    // A program that does its work on the GPU and ends well has not missed them.
    if (!any_code_loaded_ || !watched_.ending.succeeded()) {
      append(check.findings, explain_refused_libraries(watched_.record));
    }
    settle_verdicts(check);
    const std::string program(base_name(request_.command.front()));
    for (const Finding& finding : findings_on_command(program, watched_, check.verdict == Verdict::Fail)) {
      for (Result& result : check.results) result.findings.push_back(finding);
      if (check.results.empty()) check.findings.push_back(finding);
    }
    settle_verdicts(check);
    judged_.run.verdict = check.verdict;
    return std::move(judged_);
  }

 private:
  using GroupKey = std::pair<std::vector<std::string>, Environment>;

  /// Programs try libraries that may not be there, so only some that are missing are failures.
  std::vector<MissingLibrary> missing_in(const WatchedProcess& process) const {
    std::vector<MissingLibrary> libraries;
    for (const MissingLibrary& missing : process.missing) {
      const std::string stem = library_stem(base_name(missing.name));
      const auto is_that_library = [&](const LoadedObject& object) {
        return object.is_open && library_stem(base_name(object.path)) == stem;
      };
      const auto is_the_seeker = [&](const LoadedObject& object) {
        return object.is_open && object.path == missing.seeker;
      };
      // A need is met in the end if the library that has it could be opened after all.
      const bool is_made_good = missing.is_need
                                    ? process.started_runtime && std::ranges::any_of(process.objects, is_the_seeker)
                                    : std::ranges::any_of(process.objects, is_that_library);
      const bool ended_it = !watched_.ending.succeeded() && runtimes_of(process).empty();
      const bool was_vital = is_gpu_runtime(missing.name) || (ended_it && is_rocm_library(base_name(missing.name)));
      if (!is_made_good && (missing.is_need || (was_vital && !any_code_loaded_))) libraries.push_back(missing);
    }
    return libraries;
  }

  Environment variables_of(const WatchedProcess& process) const {
    if (process.started_runtime) return process.variables;
    Environment variables = request_.environment;
    if (virtual_machine_) variables.merge(virtual_variables(*virtual_machine_));
    return variables;
  }

  /// Processes with the same runtime and variables are judged together. Those that have merely loaded a runtime count
  /// only if none has used one.
  std::map<GroupKey, Processes> groups() const {
    const auto is_active = [](const WatchedProcess& process) {
      return process.started_runtime || !process.calls.empty();
    };
    const bool any_active = std::ranges::any_of(watched_.record.processes, is_active);
    std::map<GroupKey, Processes> groups;
    for (const WatchedProcess& process : watched_.record.processes) {
      const std::vector<std::string> runtimes = runtimes_of(process);
      if (is_active(process) || !missing_in(process).empty() || (!any_active && !runtimes.empty())) {
        groups[{runtimes, rocm_variables(variables_of(process))}].push_back(&process);
      }
    }
    return groups;
  }

  Machine machine_for(const WatchedProcess& process, const std::optional<ReleaseChoice>& rocm) const {
    const Environment variables = variables_of(process);
    Machine machine = virtual_machine_ ? as_presented(*virtual_machine_) : local_machine(variables);
    machine.environment = rocm_variables(variables);
    machine.runtimes.clear();
    if (process.devices.empty() || !rocm) return machine;

    // What HIP really shows counts, as under WSL, where Linux doesn't tell of the GPUs.
    Machine shown{.origin = Machine::Origin::Local};
    for (const std::string& device : process.devices) {
      shown.gpus.push_back({.target = parse_target_id(device).value_or(TargetId{device}),
                            .node = static_cast<int>(shown.gpus.size()) + 1});
    }
    const bool as_predicted =
        std::ranges::equal(visible_gpus(machine, rocm->release), shown.gpus, {}, &VisibleGpu::reported, &Gpu::target);
    return as_predicted ? machine : shown;
  }

  void judge_group(const Processes& processes) {
    const WatchedProcess& first = *processes.front();
    LoadedFiles::Contents seen{processes, failed_calls(processes), {}, variables_of(first)};
    for (const WatchedProcess* process : processes) {
      for (MissingLibrary& missing : missing_in(*process)) add_unique(seen.missing, std::move(missing));
    }
    for (const WatchedCall* failure : seen.failures) {
      if (!failure->code.in_memory) continue;
      const size_t number = image_names_.size() + 1;
      image_names_.try_emplace(failure->code.path, number == 1 ? kImageName : fmt::format("{} {}", kImageName, number));
    }

    std::set<TargetId> targets = targets_to_read_for({machine_for(first, std::nullopt)});
    for (const std::string& device : first.devices) targets.insert(parse_target_id(device).value_or(TargetId{device}));
    LoadedFiles files(seen, image_names_, targets, request_.progress);
    const Inventory& inventory = files.inventory();
    const auto rocm =
        inventory.runtime ? release_of(runtime_copy(inventory.files[*inventory.runtime]), "") : std::nullopt;

    Question question{
        .machines = {machine_for(first, rocm)},
        .inventory_for = [&](const TargetId& gpu) -> const Inventory& { return files.inventory_for(gpu); }};
    if (rocm) question.releases = {*rocm};
    Witness witness(seen, files, watched_.ending);
    CheckReport report = judge(inventory, question, [&](const GpuCase& which, const CodeVerdict& prediction) {
      return witness.testify(which, prediction);
    });
    settle_general_findings(seen, report);
    add_unexplained(seen, witness, report);
    const std::string first_path = seen.failures.empty() ? "" : name_of(seen.failures.front()->code);
    put_seen_first(report.findings, first_path);
    for (Result& result : report.results) put_seen_first(result.findings, first_path);
    // A process without a runtime has no release to be judged by.
    if (runtimes_of(first).empty()) report.results.clear();
    add_report(judged_.check, std::move(report));
    for (const WatchedProcess* process : processes) add_facts(*process, files);
  }

  /// The findings about the machine, and those about files that concern no GPU, which the witness doesn't get.
  void settle_general_findings(const LoadedFiles::Contents& seen, CheckReport& report) const {
    const WatchedCall* const* failed_start = find_where(
        seen.failures, [](const WatchedCall* call) { return call->is_start() || call->result == kHipErrorNoDevice; });
    const bool started = std::ranges::any_of(seen.processes, [](auto* process) { return process->started_runtime; });
    const bool loaded = std::ranges::any_of(seen.processes, [](auto* process) { return has_loaded_code(*process); });
    const auto settle = [&](Finding& finding) {
      if (finding.severity != Severity::Error || is_seen(finding)) return;
      if (finding.code == Code::HostLibraryMissing) {
        if (finding.symptom) finding.symptom->seen = true;
        std::erase_if(finding.details, [](const Detail& detail) { return detail.text.empty(); });
        return;
      }
      // The machine's rules offer `check --gpu` where there is no GPU at all.
      const bool lacks_any_gpu = finding.code == Code::NoDeviceAccess && !finding.fixes.empty() &&
                                 finding.fixes.front().action == Action::Describe;
      if (lacks_any_gpu) finding.fixes.front() = run_on_virtual_gpu();
      // A virtual GPU takes any override and needs no permission, where the real one would not.
      const bool stands_anyway =
          finding.code == Code::BadOverride || (virtual_machine_ && finding.code == Code::NoDeviceAccess);
      const bool has_stopped_it = finding.code == Code::MixedRuntime
                                      ? !seen.failures.empty() || !watched_.ending.succeeded()
                                      : finding.paths.empty() && !any_code_loaded_;
      if (!(loaded && stands_anyway) && !has_stopped_it) finding.severity = Severity::Warning;
      if (has_stopped_it && failed_start != nullptr) finding.symptom = seen_symptom(**failed_start, watched_.ending);
    };
    const auto settle_all = [&](std::vector<Finding>& findings) {
      if (!started && seen.failures.empty())
        std::erase_if(findings, [](const Finding& finding) { return finding.paths.empty(); });
      // A doubt about what the dynamic loader would do is idle for a library that it has loaded.
      std::erase_if(findings, [](const Finding& finding) {
        return finding.code == Code::HostLibraryMissing && finding.severity == Severity::Warning;
      });
      std::ranges::for_each(findings, settle);
    };
    settle_all(report.findings);
    for (Result& result : report.results) {
      result.probe.reset();
      settle_all(result.findings);
    }
    report.unchecked_libraries.clear();
  }

  void add_unexplained(const LoadedFiles::Contents& seen, const Witness& witness, CheckReport& report) const {
    constexpr size_t kMostUnexplained = 20;
    settle_verdicts(report);
    const bool has_cause = report.verdict == Verdict::Fail;
    std::set<std::string> told;
    for (const WatchedCall* failure : seen.failures) {
      const bool lacks_gpu = failure->result == kHipErrorNoDevice;
      if (witness.is_explained(failure) || (lacks_gpu && (has_cause || any_code_loaded_))) continue;
      auto finding = lacks_gpu
                         ? no_gpu_found(*failure, watched_.ending)
                         : unexplained_failure(*failure, name_of(failure->code), watched_.ending, any_code_loaded_);
      // What else goes wrong after a failed load is most likely its consequence.
      if (!finding || (has_cause && verdict_of(*finding) != Verdict::Fail)) continue;
      if (verdict_of(*finding) == Verdict::Pass && told.size() >= kMostUnexplained) continue;
      if (!told.insert(lacks_gpu ? "" : failure->code.path + std::string(to_string(verdict_of(*finding)))).second)
        continue;
      const auto device = static_cast<size_t>(failure->device);
      (device < report.results.size() ? report.results[device].findings : report.findings)
          .push_back(std::move(*finding));
    }
  }

  std::string name_of(const CodeSource& code) const {
    if (!code.in_memory) return code.path;
    const auto name = image_names_.find(code.path);
    return name != image_names_.end() ? name->second : kImageName;
  }

  void add_facts(const WatchedProcess& process, const LoadedFiles& files) {
    CommandRun& run = judged_.run;
    for (const std::string& runtime : runtimes_of(process)) add_unique(run.runtimes, runtime);
    if (process.devices.size() > run.devices.size()) run.devices = process.devices;
    for (const MissingLibrary& missing : missing_in(process)) add_unique(run.missing_libraries, missing.name);
    for (const LoadedObject& object : process.objects) {
      const auto file = files.find(object.path);
      if (object.has_registered || (file && files.inventory().files[*file].contents->has_gpu_code())) {
        add_unique(run.libraries, SeenLibrary{object.path, object.late});
      }
    }
    std::set<std::pair<std::string, std::optional<int>>> listed;
    for (const WatchedCall& call : process.calls) {
      const bool is_news = call.code.address ? call.uses_code() || !call.result : !call.succeeded();
      const bool is_first = is_news && !call.is_start() && !(call.role == kLooksUpKernel && call.result) &&
                            listed.emplace(call.code.path, call.result).second;
      if (call.is_load() || is_first) {
        run.loads.push_back({name_of(call.code), call.function, call.kernel, call.result, call.is_hsa()});
      }
    }
  }

  const RunRequest& request_;
  const std::optional<Machine>& virtual_machine_;
  const WatchedCommand& watched_;
  ImageNames& image_names_;
  const bool any_code_loaded_;
  JudgedRun judged_;
};

}  // namespace

void add_report(CheckReport& whole, CheckReport part) {
  for (Result& result : part.results) result.machine += whole.machines.size();
  append(whole.results, std::move(part.results));
  append(whole.machines, std::move(part.machines));
  append(whole.findings, std::move(part.findings));
  for (ShownPath& file : part.files) add_unique(whole.files, std::move(file));
  std::ranges::sort(whole.files);
}

JudgedRun judge_run(const RunRequest& request, const std::optional<Machine>& virtual_machine,
                    const WatchedCommand& watched, ImageNames& image_names) {
  return RunJudge(request, virtual_machine, watched, image_names).judge_all();
}

}  // namespace gfxcheck
