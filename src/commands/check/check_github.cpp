// GitHub Actions' workflow commands: an annotation for each cause, then the verdict as a plain line.
#include <fmt/core.h>

#include "commands/check/check_report.h"
#include "commands/check/check_summary.h"
#include "commands/check/said_once.h"
#include "findings/catalogue.h"
#include "support/printable.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

std::string escaped(std::string_view raw) { return replace_all(printable(raw), "%", "%25"); }

std::string property(std::string_view raw) { return replace_all(replace_all(escaped(raw), ":", "%3A"), ",", "%2C"); }

const char* level_of(const CheckReport& report, const Finding& finding) {
  if (verdict_in(report, finding) != Verdict::Pass) return "error";
  return finding.severity == Severity::Warning && !finding.exemption ? "warning" : "notice";
}

std::string annotation(const CheckReport& report, const SharedCause& cause) {
  const Finding& finding = *cause.finding;
  std::string text = fmt::format("::{} ", level_of(report, finding));
  if (!finding.paths.empty()) text += fmt::format("file={},", property(finding.paths.front().on_disk()));
  text += fmt::format("title=gfxcheck {}[{}]::{}", severity_label(cause.shown), to_string(finding.code),
                      escaped(cause.shown.message));
  for (const Detail& line : cause.shown.lines) text += "%0A" + escaped(fmt::format("{:11} {}", line.label, line.text));
  return text + "\n";
}

}  // namespace

std::string check_github(const CheckReport& report, const std::string& config) {
  std::string text;
  for (const SharedCause& cause : shared_causes(report, {.stands_alone = true})) text += annotation(report, cause);
  std::string verdict = fmt::format("gfxcheck: {}: {}.", to_string(report.verdict), verdict_sentence(report));
  if (report.verdict == Verdict::Pass && !report.unchecked_libraries.empty())
    verdict += " " + unchecked_clause(report.unchecked_libraries);
  return text + printable(verdict) + "\n" + settings_line(config);
}

}  // namespace gfxcheck
