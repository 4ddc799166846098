#include "commands/check/check_report.h"

namespace gfxcheck {

void write_check(const CheckReport& report, Format format, const Style& style, const std::string& config,
                 const Sink& sink) {
  switch (format) {
    case Format::Text: return sink(check_text(report, style, config));
    case Format::Json: return sink(check_json(report, config));
    case Format::Markdown: return sink(check_markdown(report, config));
    case Format::Junit: return write_junit(report, config, sink);
    case Format::Github: return sink(check_github(report, config));
  }
}

std::function<void(Format, const Sink&)> no_answer(const Finding& reason) {
  return [reason](Format format, const Sink& sink) {
    write_check({.verdict = Verdict::Unknown, .findings = {reason}}, format, Style{}, "", sink);
  };
}

}  // namespace gfxcheck
