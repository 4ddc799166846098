// The answer of `diff` for people: on a terminal, and as Markdown.
#include <fmt/core.h>

#include <algorithm>

#include "codeobject/demangle.h"
#include "commands/check/said_once.h"
#include "commands/diff/diff_report.h"
#include "output/markdown_page.h"
#include "rocm/release_ranges.h"
#include "support/printable.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

using Rows = std::vector<std::vector<std::string>>;
using Kind = GpuChange::Kind;
/// Makes text from an input safe for one format.
using Quote = std::string (*)(std::string_view);

constexpr size_t kNamesShown = 3;

std::string ranges_or_none(const std::vector<std::string>& releases) {
  return releases.empty() ? "none" : release_ranges(releases);
}

std::string change_words(const GpuChange& change) {
  switch (change.kind) {
    case Kind::Same: return "";
    case Kind::ReleasesGained: return "more releases";
    case Kind::Gained: return "gained";
    case Kind::PartLost: return "lost in part, with ROCm " + release_ranges(change.lost_releases);
    case Kind::Lost: return "lost";
    case Kind::ReleasesLost: break;
  }
  const std::string& oldest = change.new_releases.front();
  if (parse_rocm_version(change.lost_releases.back()) < parse_rocm_version(oldest))
    return fmt::format("minimum ROCm raised from {} to {}", change.old_releases.front(), oldest);
  return "lost with ROCm " + release_ranges(change.lost_releases);
}

Rows gpu_rows(const DiffReport& report, Quote quote) {
  Rows rows{{"GPU", "ROCm before", "ROCm now", "Change"}};
  for (const GpuChange& change : report.gpus) {
    rows.push_back({quote(short_name(change.gpu)), ranges_or_none(change.old_releases),
                    ranges_or_none(change.new_releases), change_words(change)});
  }
  return rows;
}

std::string size_change(const TargetChange& change) {
  if (change.new_size == change.old_size) return "";
  return change.new_size > change.old_size ? "+" + human_size(change.new_size - change.old_size)
                                           : "-" + human_size(change.old_size - change.new_size);
}

std::string kernels_gone(const TargetChange& change, Quote quote) {
  constexpr size_t kLongestName = 60;
  std::vector<std::string> names;
  for (size_t index = 0; index < std::min(change.kernels_gone.size(), kNamesShown); ++index) {
    const std::string name = demangle(change.kernels_gone[index]);
    names.push_back(quote(name.size() > kLongestName ? name.substr(0, kLongestName) + "..." : name));
  }
  return join_some(names, kNamesShown, change.kernels_gone.size());
}

Rows target_rows(const DiffReport& report, Quote quote) {
  const auto size = [](uint64_t bytes) { return bytes == 0 ? "none" : human_size(bytes); };
  Rows rows{{"Target", "Size before", "Size now", "Change", "Kernels gone"}};
  for (const TargetChange& change : report.targets) {
    rows.push_back({quote(to_string(change.target)), size(change.old_size), size(change.new_size), size_change(change),
                    kernels_gone(change, quote)});
  }
  return rows;
}

std::string files_gone(const DiffReport& report, Quote quote) {
  std::vector<std::string> files;
  for (size_t index = 0; index < std::min(report.files_gone.size(), kNamesShown); ++index)
    files.push_back(quote(report.files_gone[index]));
  return files.empty() ? "" : fmt::format("Files gone: {}\n", join_some(files, kNamesShown, report.files_gone.size()));
}

std::string sentence(const DiffReport& report) {
  if (report.verdict == Verdict::Unknown) return "the comparison is incomplete";
  if (report.verdict == Verdict::Pass) return "every GPU and release that worked still does";
  std::vector<std::string> clauses;
  for (const auto& [kind, words] : {std::pair(Kind::Lost, "lost"), std::pair(Kind::PartLost, "lost a part for"),
                                    std::pair(Kind::ReleasesLost, "lost releases for")}) {
    std::vector<std::string> gpus;
    for (const GpuChange& change : report.gpus) {
      if (change.kind == kind) gpus.push_back(short_name(change.gpu));
    }
    if (!gpus.empty()) clauses.push_back(fmt::format("{} {}", words, join_some(gpus, 6)));
  }
  return "the new build " + join(clauses, ", and ");
}

std::vector<ShownFinding> causes_of_losses(const DiffReport& report, bool verbose) {
  return say_once({.findings = report.findings, .results = report.losses},
                  {.verbose = verbose, .stands_alone = true, .scope_label = "judged for"});
}

std::string terminal_table(Rows rows, const Style& style) {
  return rows.size() < 2 ? "" : headed_table(std::move(rows), style) + "\n";
}

}  // namespace

std::string diff_text(const DiffReport& report, const Style& style) {
  std::string text =
      terminal_table(gpu_rows(report, printable), style) + terminal_table(target_rows(report, printable), style);
  if (!report.files_gone.empty()) text += files_gone(report, printable) + "\n";
  for (const ShownFinding& finding : causes_of_losses(report, style.verbose))
    text += finding_text(finding, style) + "\n";
  text += verdict_lines(report.verdict, sentence(report) + ".", "", style);
  return text + (report.config.empty() ? "" : "      " + settings_line(report.config));
}

std::string diff_markdown(const DiffReport& report) {
  return markdown_verdict("gfxcheck diff", report.verdict, sentence(report)) +
         fmt::format("\nFrom {} to {}\n", markdown_short_cell(report.old_path), markdown_short_cell(report.new_path)) +
         markdown_table(gpu_rows(report, markdown_short_cell)) +
         markdown_table(target_rows(report, markdown_short_cell)) +
         (report.files_gone.empty() ? "" : "\n" + files_gone(report, markdown_short_cell)) +
         markdown_findings(causes_of_losses(report, false)) + markdown_settings(report.config);
}

}  // namespace gfxcheck
