#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "commands/check/check_cases.h"
#include "commands/check/check_report.h"
#include "commands/check/check_summary.h"
#include "findings/catalogue.h"
#include "support/printable.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

using State = CheckCase::State;

std::string xml_text(std::string_view printable_lines) {
  std::string text = replace_all(replace_all(printable_lines, "&", "&amp;"), "\"", "&quot;");
  text = replace_all(replace_all(text, "<", "&lt;"), ">", "&gt;");
  // GitLab and Jenkins publish the file that such a mark names.
  return replace_all(text, "[[ATTACHMENT", "[\\x5bATTACHMENT");
}

std::string attribute(std::string_view name, std::string_view raw) {
  return fmt::format(" {}=\"{}\"", name, xml_text(printable(raw)));
}

struct Tally {
  size_t tests = 0;
  size_t failures = 0;
  size_t errors = 0;
  size_t skipped = 0;

  void add(std::span<const CheckCase> cases) {
    tests += cases.size();
    failures += std::ranges::count(cases, State::Fail, &CheckCase::state);
    errors += std::ranges::count(cases, State::Unknown, &CheckCase::state);
    skipped += std::ranges::count(cases, State::Exempt, &CheckCase::state);
  }

  std::string attributes() const {
    return fmt::format(R"( tests="{}" failures="{}" errors="{}" skipped="{}")", tests, failures, errors, skipped);
  }
};

/// As XML. One finding may be in a thousand cases.
using FindingTexts = std::map<const Finding*, std::string>;

std::string outcome_xml(const CheckReport& report, const CheckCase& each, FindingTexts& texts) {
  std::string text;
  for (const Finding* finding : each.findings) {
    const auto [known, is_new] = texts.try_emplace(finding);
    if (is_new) known->second = xml_text(finding_text(*finding, Style{}));
    text += known->second;
  }
  std::string output = fmt::format("      <system-out>{}</system-out>\n", text);
  if (each.state < State::Exempt) return output;

  const Finding& first =
      **find_where(each.findings, [&](const Finding* finding) { return state_of(report, *finding) == each.state; });
  if (each.state == State::Exempt)
    return fmt::format("      <skipped{}/>\n{}", attribute("message", "exempt: " + *first.exemption), output);
  return fmt::format("      <{0}{1}{2}>{3}</{0}>\n", each.state == State::Fail ? "failure" : "error",
                     attribute("type", to_string(first.code)), attribute("message", first.message), text);
}

std::string suite_xml(const CheckReport& report, std::span<const CheckCase> cases, const std::string& config) {
  const Result* result = cases.front().result;
  const std::string name =
      result != nullptr ? gpu_key(report, *result) + " with ROCm " + result->rocm.release.name : "any GPU";
  Tally tally;
  tally.add(cases);
  std::string text = fmt::format("  <testsuite{}{}>\n", attribute("name", name), tally.attributes());
  if (!config.empty())
    text += fmt::format("    <properties><property name=\"config\"{}/></properties>\n", attribute("value", config));
  const std::string opening = "    <testcase" + attribute("classname", name);
  FindingTexts texts;
  for (const CheckCase& each : cases) {
    text += opening + attribute("name", each.path.text().empty() ? "(all)" : each.path.text());
    text += each.findings.empty() ? "/>\n" : ">\n" + outcome_xml(report, each, texts) + "    </testcase>\n";
  }
  return text + "  </testsuite>\n";
}

}  // namespace

void write_junit(const CheckReport& report, const std::string& config, const Sink& sink) {
  // The totals come first, and the cases can be too many to keep, so they are made twice.
  Tally tally;
  for_each_case_set(report, [&](const std::vector<CheckCase>& cases) { tally.add(cases); });
  sink(fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"gfxcheck\"{}>\n",
                   tally.attributes()));
  for_each_case_set(report, [&](const std::vector<CheckCase>& cases) { sink(suite_xml(report, cases, config)); });
  sink("</testsuites>\n");
}

}  // namespace gfxcheck
