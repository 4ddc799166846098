#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "commands/check/check_summary.h"
#include "commands/check/said_once.h"
#include "commands/run/run_findings.h"
#include "commands/run/run_report.h"
#include "commands/run/witness.h"
#include "findings/catalogue.h"
#include "support/paths.h"
#include "support/printable.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr size_t kMostListedFiles = 6;

std::string fact_line(std::string_view label, const std::string& text, const Style& style) {
  return text.empty() ? "" : hanging_line(style.dim(fmt::format("{:9}", label)), text, style);
}

std::string listed(const std::vector<std::string>& items, const Style& style) {
  return style.verbose ? join(items) : join_some(items, kMostListedFiles);
}

/// The lines that say what was loaded, in any of the runs.
std::string loading_lines(const RunReport& report, const Style& style) {
  const auto shown = [&](const std::string& path) { return style.verbose ? path : std::string(base_name(path)); };
  std::vector<std::string> libraries;
  std::vector<std::string> modules;
  std::set<std::string> known;
  for (const CommandRun& run : report.runs) {
    for (const SeenLibrary& library : run.libraries) {
      if (known.insert(library.path).second) libraries.push_back(shown(library.path) + (library.late ? " (late)" : ""));
    }
    for (const SeenLoad& load : run.loads) {
      if (load.result == 0 && known.insert(load.path).second) modules.push_back(shown(load.path));
    }
  }
  return fact_line("GPU code", listed(libraries, style), style) + fact_line("Modules", listed(modules, style), style);
}

std::string runtime_lines(const RunReport& report, const Style& style) {
  std::vector<std::string> releases;
  std::vector<std::string> runtimes;
  for (const CommandRun& run : report.runs) {
    for (const std::string& runtime : run.runtimes) add_unique(runtimes, runtime);
  }
  // Without HIP the release is only the one that the rules have assumed.
  for (const Result& result : report.check.results) {
    if (std::erase(runtimes, result.rocm.reason) > 0) releases.push_back(release_label(result.rocm));
  }
  std::string text;
  for (const std::string& release : releases) text += fact_line("ROCm", release, style);
  if (!releases.empty() && runtimes.size() == 1 && !style.verbose) return text;
  for (const std::string& runtime : runtimes) text += fact_line("Runtime", runtime, style);
  return text;
}

std::string run_heading(const RunReport& report, const Style& style) {
  std::string text;
  if (report.runs.size() == 1) {
    std::vector<std::string> gpus;
    for (const Result& result : report.check.results) add_unique(gpus, gpu_label(result));
    const std::string names = gpus.empty() ? report.runs[0].machine : join(gpus, "; ");
    text = fact_line("Program", report.program + " " + ending_text(report.runs[0].ending), style) +
           fact_line("GPU", names + (report.is_virtual ? ", virtual" : ""), style);
  } else if (!report.runs.empty()) {
    std::vector<std::vector<std::string>> rows{{"Virtual", "Verdict", printable(report.program)}};
    for (const CommandRun& run : report.runs) {
      rows.push_back({printable(run.machine), style.of(run.verdict, to_string(run.verdict)), ending_text(run.ending)});
    }
    text = headed_table(std::move(rows), style) + "\n";
  }
  return text + runtime_lines(report, style) + loading_lines(report, style);
}

std::string run_sentence(const RunReport& report) {
  const Verdict verdict = report.check.verdict;
  if (verdict == Verdict::Pass) return fmt::format("All the GPU code that {} used has loaded", report.program);
  if (verdict == Verdict::Unknown) return "No failed load is known, but this run does not show that all is well";
  const auto failed = std::ranges::count(report.runs, Verdict::Fail, &CommandRun::verdict);
  if (report.runs.size() > 1) return fmt::format("{} of {} runs fail", failed, report.runs.size());
  return fmt::format("{} can't use the GPU as it should{}", report.program,
                     report.runs[0].ending.succeeded() ? ", though it ended with 0" : "");
}

}  // namespace

std::string run_text(const RunReport& report, const Style& style) {
  const CheckReport& check = report.check;
  std::vector<SharedCause> causes = shared_causes(check, {.verbose = style.verbose});
  std::ranges::stable_sort(causes, {}, [](const SharedCause& cause) { return place_in_report(*cause.finding); });

  std::string text = run_heading(report, style);
  for (const SharedCause& cause : causes) text += (text.empty() ? "" : "\n") + finding_text(cause.shown, style);
  std::string sentence = run_sentence(report) + ".";
  if (check.verdict == Verdict::Fail) {
    sentence += fmt::format("  More: gfxcheck explain {}", to_string(causes.front().finding->code));
  }
  return text + "\n" + hanging_line(style.of(check.verdict, verdict_word(check.verdict)) + "  ", sentence, style);
}

}  // namespace gfxcheck
