#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "commands/check/check_cases.h"
#include "commands/check/check_report.h"
#include "commands/check/check_summary.h"
#include "commands/check/said_once.h"
#include "output/markdown.h"
#include "output/markdown_page.h"
#include "rocm/release_ranges.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

using State = CheckCase::State;
using Rows = std::vector<std::vector<std::string>>;

/// A file's row or a GPU's column.
struct Line {
  std::string name;
  State worst = State::Pass;
  std::vector<const CheckCase*> cases;
};

/// In order of first mention, but the worst first if only `most` can be shown.
template <class Name>
std::vector<Line> lines_of(const std::vector<CheckCase>& cases, size_t most, Name name_of) {
  std::vector<Line> lines;
  std::map<std::string, size_t> index_of;
  for (const CheckCase& each : cases) {
    const auto [at, is_new] = index_of.try_emplace(name_of(each), lines.size());
    if (is_new) lines.push_back({at->first});
    Line& line = lines[at->second];
    line.worst = std::max(line.worst, each.state);
    line.cases.push_back(&each);
  }
  if (lines.size() > most) std::ranges::stable_sort(lines, std::greater(), &Line::worst);
  return lines;
}

/// The worst state, with its releases if the others are better.
std::string cell_of(const std::vector<const CheckCase*>& cases) {
  constexpr std::array kWords{"pass", "warning", "exempt", "**unknown**", "**fail**"};
  if (cases.empty()) return "-";
  const State worst = (*std::ranges::max_element(cases, {}, &CheckCase::state))->state;
  std::vector<std::string> releases;
  std::vector<std::string> judged;
  for (const CheckCase* each : cases) {
    if (each->result != nullptr) add_unique(judged, each->result->rocm.release.name);
    if (each->state == worst && each->result != nullptr) add_unique(releases, each->result->rocm.release.name);
  }
  const std::string word = kWords.at(static_cast<size_t>(worst));
  const bool some = !releases.empty() && releases.size() < judged.size();
  return some ? fmt::format("{} with {}", word, release_ranges(releases)) : word;
}

std::string file_table(const CheckReport& report) {
  constexpr size_t kMostColumns = 16;
  // Like cards of one machine share a column.
  const Scopes scopes(report);
  std::map<const Result*, std::string> column_of{{nullptr, ""}};
  for (const Result& result : report.results) {
    const std::string machines = scopes.is_fleet() ? scopes.machines({result.machine}) : "";
    column_of[&result] = result.gpu_name() + (machines.empty() ? "" : " in " + machines);
  }
  const auto gpu_of = [&](const CheckCase& each) { return column_of.at(each.result); };
  std::vector<CheckCase> cases;
  for_each_case_set(report, [&](const std::vector<CheckCase>& set) { append(cases, set); });
  std::vector<Line> columns = lines_of(cases, kMostColumns, gpu_of);
  const size_t hidden = columns.size() - std::min(columns.size(), kMostColumns);
  columns.resize(columns.size() - hidden);

  Rows rows{{"File"}};
  for (const Line& column : columns)
    rows[0].push_back(column.name.empty() ? "Any GPU" : markdown_short_cell(column.name));
  for (const Line& file : lines_of(cases, 1, [](const CheckCase& each) { return each.path.text(); })) {
    std::map<std::string, std::vector<const CheckCase*>> by_gpu;
    for (const CheckCase* each : file.cases) by_gpu[gpu_of(*each)].push_back(each);
    auto& row = rows.emplace_back(1, file.name.empty() ? "All" : markdown_short_cell(file.name));
    for (const Line& column : columns) row.push_back(cell_of(by_gpu[column.name]));
  }
  return markdown_table(rows) + (hidden == 0 ? "" : fmt::format("\nNot shown: {}.\n", counted(hidden, "more GPU")));
}

std::string survey_table(const std::vector<SurveyRow>& survey) {
  Rows rows{{"Runs on", "ROCm"}};
  for (const SurveyRow& row : survey)
    rows.push_back({markdown_short_cell(short_name(row.gpu)), release_ranges(row.releases)});
  return markdown_table(rows);
}

}  // namespace

std::string check_markdown(const CheckReport& report, const std::string& config) {
  return markdown_verdict("gfxcheck", report.verdict, verdict_sentence(report)) + file_table(report) +
         (report.survey ? survey_table(*report.survey) : "") + markdown_list_line("ROCm", release_labels(report)) +
         markdown_list_line("Needed but not checked", report.unchecked_libraries) +
         markdown_findings(say_once(report, {})) + markdown_settings(config);
}

}  // namespace gfxcheck
