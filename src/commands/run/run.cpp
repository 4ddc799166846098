#include "commands/run/run.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <span>
#include <utility>

#include "commands/check/check.h"
#include "commands/run/judge_run.h"
#include "commands/run/run_findings.h"
#include "machine/sources.h"
#include "probe/probe_error.h"
#include "support/paths.h"
#include "support/ranges.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace gfxcheck {
namespace {

constexpr uint64_t kLongestRunSeconds = 365 * 24 * 3600;

/// One for each time that the command is to be run; nothing stands for the real machine.
std::vector<std::optional<Machine>> machines_to_run_on(const RunRequest& request) {
  std::vector<Machine> machines = named_machines(request.gpus);
  if (!request.machine_paths.empty()) append(machines, read_machines(request.machine_paths, request.environment));
  if (request.is_virtual && machines.empty()) throw UsageError("--virtual needs --gpu or --machine");
  if (!request.is_virtual && !machines.empty()) {
    throw UsageError("--gpu and --machine go with --virtual; without it the command runs on this machine's GPUs");
  }
  if (machines.empty()) return {std::nullopt};
  return {machines.begin(), machines.end()};
}

std::string machine_name(const std::optional<Machine>& machine) {
  if (!machine) return {};
  return machine->sources.empty() ? short_name(machine->gpus.front().target) : join_some(machine->sources, 3);
}

// Before the command is run, which may take hours.
void prepare_keep_folder(const std::string& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw UsageError(fmt::format("--keep {}: {}", folder, error.message()));
  if (access(folder.c_str(), W_OK) != 0) throw UsageError(fmt::format("--keep {}: {}", folder, std::strerror(errno)));
}

/// Under a name that the folder doesn't have yet.
Finding keep_image(const std::string& copy, const std::string& name, const std::string& folder) {
  std::error_code error = std::make_error_code(std::errc::file_exists);
  std::string path;
  for (int number = 1; error == std::errc::file_exists; ++number) {
    path = join_path(folder, fmt::format("failed-{}.co", number));
    if (std::filesystem::exists(std::filesystem::symlink_status(path))) continue;
    std::filesystem::copy_file(copy, path, error);
  }
  if (error)
    return {.code = Code::NotChecked, .message = fmt::format("{} could not be kept: {}", name, error.message())};
  return {.code = Code::NotChecked, .severity = Severity::Note, .message = fmt::format("{} is kept as {}", name, path)};
}

/// What several runs have in common is said once, with a first line that names their machines.
void add_for_machine(std::vector<Finding>& findings, Finding finding, const std::string& machine) {
  Finding* same = find_where(findings, [&](const Finding& other) {
    return other.message == finding.message && other.severity == finding.severity && other.fixes == finding.fixes &&
           std::ranges::equal(std::span(other.details).subspan(1), finding.details);
  });
  if (same != nullptr) {
    same->details.front().text += ", " + machine;
    return;
  }
  finding.details.insert(finding.details.begin(), {"on", machine});
  findings.push_back(std::move(finding));
}

void add_general(CheckReport& check, Finding finding) {
  check.verdict = std::max(check.verdict, verdict_of(finding));
  check.findings.push_back(std::move(finding));
}

}  // namespace

RunReport run_and_watch(const RunRequest& request) try {
  if (request.command.empty()) throw UsageError("name the command to run after --: gfxcheck run -- python train.py");
  if (request.timeout_seconds > kLongestRunSeconds) {
    throw UsageError(fmt::format("--timeout takes 1 to {} seconds", kLongestRunSeconds));
  }
  const std::vector<std::optional<Machine>> machines = machines_to_run_on(request);
  if (!request.keep_folder.empty()) prepare_keep_folder(request.keep_folder);

  const ScratchFolder scratch(request.environment);
  WatchSetup setup{.words = request.command,
                   .environment = request.environment,
                   .output_to_standard_error = request.output_to_standard_error};
  if (request.timeout_seconds > 0) setup.time_limit = std::chrono::seconds(request.timeout_seconds);
  // All runs come first, so that no line of progress gets between the command's own.
  std::vector<WatchedCommand> watched;
  for (const std::optional<Machine>& machine : machines) {
    setup.virtual_machine = machine;
    const Ending& ending = watched.emplace_back(watch_command(setup, scratch)).ending;
    if (ending.stop == Ending::Stop::Interrupted || ending.start_error != 0) break;
  }

  RunReport report{.program = std::string(base_name(request.command.front())), .is_virtual = request.is_virtual};
  ImageNames image_names;
  for (size_t at = 0; at < watched.size(); ++at) {
    JudgedRun judged = judge_run(request, machines[at], watched[at], image_names);
    judged.run.machine = machine_name(machines[at]);
    if (machines.size() > 1) {
      for (Finding& finding : std::exchange(judged.check.findings, {})) {
        add_for_machine(report.check.findings, std::move(finding), judged.run.machine);
      }
    }
    report.check.verdict = std::max(report.check.verdict, judged.check.verdict);
    add_report(report.check, std::move(judged.check));
    report.runs.push_back(std::move(judged.run));
  }
  if (const size_t left = machines.size() - watched.size(); left > 0) {
    add_general(report.check,
                {.code = Code::NotChecked,
                 .message = fmt::format("the command was not run for {}", counted(left, "more machine"))});
  }
  for (const auto& [copy, name] : request.keep_folder.empty() ? ImageNames() : image_names) {
    add_general(report.check, keep_image(copy, name, request.keep_folder));
  }
  if (request.is_virtual) add_general(report.check, virtual_gpu_note());
  report.check.inputs = {report.program};
  return report;
} catch (const ProbeError& error) {
  const Finding reason{.code = Code::NotChecked,
                       .message = fmt::format("the command could not be watched: {}", error.what())};
  return {.check = {.verdict = Verdict::Unknown, .findings = {reason}}};
}

}  // namespace gfxcheck
