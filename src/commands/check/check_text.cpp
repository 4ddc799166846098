#include <fmt/core.h>

#include <algorithm>

#include "commands/check/check_report.h"
#include "commands/check/check_summary.h"
#include "commands/check/merged_lines.h"
#include "commands/check/results_table.h"
#include "commands/check/said_once.h"
#include "findings/catalogue.h"
#include "output/short_paths.h"
#include "rocm/product.h"
#include "rocm/release_ranges.h"
#include "support/printable.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

std::string heading_line(std::string_view label, const std::string& text, const Style& style) {
  return hanging_line(style.dim(fmt::format("{:5}", label)) + " ", text, style);
}

std::string probe_label(const ProbeResult& probe) {
  std::string outcome = "could not tell";
  if (probe.verdict == Verdict::Pass) outcome = fmt::format("loaded {}", counted(probe.units, "unit"));
  if (probe.verdict == Verdict::Fail) {
    outcome = probe.units == 0 ? "did not start"
                               : fmt::format("refused {} of {}", probe.units_failed, counted(probe.units, "unit"));
  }
  return fmt::format("on a {} GPU, {} {}", probe.is_virtual ? "virtual" : "real",
                     probe.library.empty() ? "HIP" : probe.library, outcome);
}

std::string survey_table(const std::vector<SurveyRow>& survey, const Style& style) {
  std::vector<std::vector<std::string>> rows{{"Runs on", "ROCm", "Products"}};
  for (const SurveyRow& row : survey) {
    rows.push_back({printable(short_name(row.gpu)), printable(release_ranges(row.releases)),
                    std::string(product_series(row.gpu.processor))});
  }
  return headed_table(std::move(rows), style);
}

std::string heading(const CheckReport& report, const ShortPaths& paths, const Style& style) {
  if (report.survey) return report.survey->empty() ? "" : survey_table(*report.survey, style);
  if (report.results.empty()) return {};
  const Result& first = report.results.front();
  const bool is_one = report.results.size() == 1 && !Scopes(report).is_fleet();
  std::string text = is_one ? heading_line("GPU", gpu_label(first) + ", " + gpu_source(report, first), style)
                            : results_table(report, style) + "\n";
  for (const std::string& label : release_labels(report)) text += heading_line("ROCm", paths.of(label), style);
  return text + (is_one && first.probe ? heading_line("Probe", probe_label(*first.probe), style) : "");
}

bool speaks_of_any_gpu(const SharedCause& cause) {
  return std::ranges::any_of(cause.shown.lines, [](const Detail& line) { return contains(line.text, kAnyGpu); });
}

std::string pointer_to_more(const CheckReport& report, const std::vector<SharedCause>& causes) {
  if (report.verdict == Verdict::Pass) return report.survey ? "More: gfxcheck supports" : "";
  const SharedCause* worst = find_where(
      causes, [&](const SharedCause& cause) { return verdict_in(report, *cause.finding) == report.verdict; });
  return worst == nullptr ? "" : fmt::format("More: gfxcheck explain {}", to_string(worst->finding->code));
}

}  // namespace

std::string check_text(const CheckReport& report, const Style& style, const std::string& config) {
  const std::vector<SharedCause> causes = shared_causes(report, {.verbose = style.verbose});
  const ShortPaths paths(style.verbose ? std::vector<std::string>() : report.inputs);
  std::string sentence = paths.of(verdict_sentence(report));
  std::vector<std::string> parts;
  std::vector<std::string> remarks;
  std::string more;
  if (report.verdict == Verdict::Pass && report.results.size() == 1 && causes.empty()) {
    // A pass is a line or two.
    const Result& result = report.results[0];
    sentence += " with ROCm " + paths.of(release_label(result.rocm));
    if (result.probe) remarks.push_back("Probed " + probe_label(*result.probe));
  } else {
    parts.push_back(heading(report, paths, style));
    for (const SharedCause& cause : causes) parts.push_back(finding_text(cause.shown, style));
    sentence += ".";
    more = pointer_to_more(report, causes);
    if (std::ranges::any_of(causes, speaks_of_any_gpu))
      remarks.push_back(fmt::format("Read {} as the name of each GPU", kAnyGpu));
  }
  if (report.verdict == Verdict::Pass) remarks.push_back(unchecked_clause(report.unchecked_libraries));
  if (!config.empty()) remarks.push_back("Settings: " + config);
  std::erase(remarks, "");
  std::erase(parts, "");
  parts.push_back(verdict_lines(report.verdict, sentence, more, style));
  return join(parts, "\n") + (remarks.empty() ? "" : hanging_line("      ", join(remarks, ". "), style));
}

}  // namespace gfxcheck
