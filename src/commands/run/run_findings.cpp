#include "commands/run/run_findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "commands/check/probe_findings.h"
#include "commands/run/witness.h"
#include "support/paths.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

Finding incomplete_run(std::string message, std::vector<Fix> fixes = {}) {
  return {.code = Code::NotChecked, .message = std::move(message), .fixes = std::move(fixes)};
}

/// What was seen that may help to find a cause which is none of ours.
std::vector<Detail> clues_in(const Record& record) {
  std::vector<Detail> clues;
  for (const WatchedProcess& process : record.processes) {
    if (!process.aborted_by.empty()) add_unique(clues, Detail{"aborted in", process.aborted_by});
    for (const MissingLibrary& missing : process.missing) {
      if (missing.is_need) add_unique(clues, Detail{"not found", missing.name + ", needed by " + missing.seeker});
    }
    for (const WatchedCall& call : process.calls) {
      if (!call.result) add_unique(clues, Detail{"was inside", call.function});
    }
  }
  constexpr size_t kMostClues = 8;
  clues.resize(std::min(clues.size(), kMostClues));
  return clues;
}

Finding unused_gpu(const std::string& program, const Record& record) {
  const auto has_started = [](const WatchedProcess& process) { return process.started_runtime; };
  const char* const how = std::ranges::any_of(record.processes, has_started)
                              ? "it started the GPU runtime, but loaded no GPU code"
                              : "it started neither HIP nor HSA";
  Finding finding = incomplete_run(fmt::format("{} never used the GPU: {}", program, how),
                                   {{Action::Recheck, "give it work for the GPU, or check its files: gfxcheck PATH"}});
  finding.details = clues_in(record);
  return finding;
}

Finding failed_program(const std::string& program, const WatchedCommand& watched) {
  const bool loaded = std::ranges::any_of(watched.record.processes, has_loaded_code);
  Finding finding = incomplete_run(fmt::format(
      "{} {}, {}", program, ending_text(watched.ending),
      loaded ? "and all the GPU code that it had used by then had loaded" : "before it had loaded any GPU code"));
  finding.details = clues_in(watched.record);
  if (watched.ending.stop == Ending::Stop::None) {
    finding.details.insert(finding.details.begin(),
                           {"why", "another reason than a failed load, as far as was seen; read its own output"});
  }
  if (watched.ending.under_memory_limit) finding.fixes = {lift_memory_limit()};
  return finding;
}

}  // namespace

std::string ending_text(const Ending& ending) {
  if (ending.start_error != 0) return fmt::format("could not be started: {}", std::strerror(ending.start_error));
  const std::string status = ending.signal != 0 ? fmt::format("signal {} ({})", ending.signal, strsignal(ending.signal))
                                                : fmt::format("exit status {}", ending.exit_status);
  switch (ending.stop) {
    case Ending::Stop::Interrupted: return "was interrupted, and ended with " + status;
    case Ending::Stop::TimedOut: return "was stopped at the time limit, and ended with " + status;
    case Ending::Stop::None: break;
  }
  return "ended with " + status;
}

std::optional<Finding> unexplained_failure(const WatchedCall& call, const std::string& name, const Ending& ending,
                                           bool any_code_loaded) {
  const bool went_well = ending.succeeded() && any_code_loaded;
  const bool is_refused = is_refusal(call, ending);
  // A program that is stopped is likely to be in the middle of something.
  if (call.is_start() || (!call.result && !is_refused && ending.stop != Ending::Stop::None)) return std::nullopt;
  Finding finding{.details = call_details(call), .symptom = seen_symptom(call, ending)};
  if (!name.empty()) finding.paths = {name};
  const std::string subject = name.empty() ? "code of unknown origin" : name;
  if (lacks_its_file(call)) {
    finding.code = Code::KernelLibraryMissing;
    finding.severity = went_well ? Severity::Warning : Severity::Error;
    finding.message = fmt::format("{} is not there to be loaded", subject);
    finding.details.push_back({"wanted by", call.caller});
    finding.fixes = {{Action::Install, "install or build that file for this GPU"}};
  } else if (call.role == kLooksUpKernel && call.result) {
    // Asking is how a program learns whether a module has an optional kernel.
    if (went_well) return std::nullopt;
    finding.code = Code::NotALoadFailure;
    finding.severity = Severity::Warning;
    finding.message = fmt::format("{} loaded, but has no kernel of a name that was asked for", subject);
  } else if (ending.under_memory_limit) {
    // Without room, HIP gives the errors that it otherwise has for bad code.
    finding.code = Code::NotChecked;
    finding.message = fmt::format("a call for {} failed, perhaps only for lack of memory", subject);
    finding.fixes = {lift_memory_limit()};
  } else if (is_refused) {
    finding.code = Code::ProbeFailed;
    finding.message = fmt::format("{} was refused by the runtime, for a reason that the rules don't know", subject);
    finding.fixes = {{Action::Diagnose, "have the runtime say why: set AMD_LOG_LEVEL=1 and LOADER_ENABLE_LOGGING=1"}};
  } else {
    finding.message = fmt::format("a call for {} failed, and not for a fault that was found in its code", subject);
  }
  return finding;
}

Finding no_gpu_found(const WatchedCall& call, const Ending& ending) {
  return {.code = Code::NoDeviceAccess,
          .message = "HIP found no GPU",
          .symptom = seen_symptom(call, ending),
          .fixes = {{Action::Diagnose, "see why: gfxcheck doctor"}}};
}

std::vector<Finding> findings_on_command(const std::string& program, const WatchedCommand& watched, bool has_failure) {
  const auto& [ending, record] = watched;
  if (ending.start_error != 0) return {incomplete_run(fmt::format("{} {}", program, ending_text(ending)))};
  if (record.processes.empty()) {
    return {
        incomplete_run(fmt::format("{} could not be watched: it is linked statically, is setuid, or doesn't use "
                                   "this machine's kind of dynamic loader. It {}",
                                   program, ending_text(ending)))};
  }
  std::vector<Finding> findings;
  if (!record.is_whole) {
    findings.push_back(incomplete_run(
        "the record is incomplete: it is too long, or a process had no disk space or descriptor left to write it"));
  }
  std::vector<std::string> unwatched;
  for (const WatchedProcess& process : record.processes) {
    for (const std::string& runtime : process.unwatched) add_unique(unwatched, runtime);
  }
  if (!unwatched.empty()) findings.push_back(incomplete_run("calls could not be watched in " + join(unwatched)));
  if (!has_failure && !ending.succeeded()) {
    findings.push_back(failed_program(program, watched));
  } else if (!has_failure && std::ranges::none_of(record.processes, has_loaded_code)) {
    findings.push_back(unused_gpu(program, record));
  }
  if (ending.leftovers > 0) {
    findings.push_back(incomplete_run(fmt::format("{} left {} running, which gfxcheck ended", program,
                                                  counted(ending.leftovers, "process", "processes"))));
    findings.back().severity = Severity::Note;
  }
  return findings;
}

Fix run_on_virtual_gpu() {
  return {Action::Probe, "run it on a stand-in, which needs no GPU: gfxcheck run --virtual --gpu GPU -- COMMAND"};
}

Finding virtual_gpu_note() {
  return {.code = Code::NotChecked,
          .severity = Severity::Note,
          .message =
              "kernels don't execute on a virtual GPU: results are garbage, and a program that checks them "
              "stops early"};
}

}  // namespace gfxcheck
