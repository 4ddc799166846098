#include "commands/check/results_table.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "commands/check/check_summary.h"
#include "commands/check/scope.h"
#include "findings/catalogue.h"
#include "support/host_list.h"
#include "support/printable.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

struct TableRow {
  std::string gpu;
  Verdict verdict = Verdict::Pass;
  std::string notes;
  Results results;
  std::vector<int> cards;
  std::set<size_t> machines;
};

std::string notes_on(const CheckReport& report, const Result& result) {
  std::vector<std::string> notes;
  std::vector<std::string> lost;
  for (const Finding& finding : result.findings) {
    if (verdict_in(report, finding) != Verdict::Pass) add_unique(notes, to_string(finding.code));
    if (!finding.lost_part.empty()) add_unique(lost, finding.lost_part);
  }
  if (result.verdict == Verdict::Pass && !lost.empty()) notes.push_back("without " + join_some(lost, 3));
  if (const auto& probe = result.probe)
    notes.push_back(fmt::format("{} probe: {}", probe->is_virtual ? "virtual" : "real", to_string(probe->verdict)));
  return join(notes);
}

/// Folds the rows that have the same key into the first of them.
template <class KeyOf>
std::vector<TableRow> folded(std::vector<TableRow> rows, KeyOf key_of) {
  std::vector<TableRow> kept;
  std::map<decltype(key_of(rows.front())), size_t> index_of;
  for (TableRow& row : rows) {
    const auto [at, is_new] = index_of.try_emplace(key_of(row), kept.size());
    if (is_new) {
      kept.push_back(std::move(row));
      continue;
    }
    TableRow& first = kept[at->second];
    append(first.results, std::move(row.results));
    for (const int card : row.cards) add_unique(first.cards, card);
    first.machines.merge(row.machines);
  }
  return kept;
}

std::vector<TableRow> table_rows(const CheckReport& report) {
  std::vector<TableRow> rows;
  rows.reserve(report.results.size());
  for (const Result& result : report.results) {
    rows.push_back({gpu_label(result),
                    result.verdict,
                    notes_on(report, result),
                    {&result},
                    {result.gpu.filter_index},
                    {result.machine}});
  }
  // One dimension at a time, so that a row holds for every release, card and machine that it names.
  const auto outcome = [](const TableRow& row) { return std::tuple(row.gpu, row.verdict, row.notes); };
  rows = folded(rows, [&](const TableRow& row) { return std::tuple(outcome(row), row.machines, row.cards); });
  rows = folded(rows,
                [&](const TableRow& row) { return std::tuple(outcome(row), row.machines, releases_of(row.results)); });
  return folded(rows,
                [&](const TableRow& row) { return std::tuple(outcome(row), row.cards, releases_of(row.results)); });
}

std::string cards_label(const CheckReport& report, const TableRow& row) {
  const std::string count = row.cards.size() > 1 ? fmt::format("{} x ", row.cards.size()) : "";
  const bool is_some = report.machines[*row.machines.begin()].gpus.size() > row.cards.size();
  return count + row.gpu + (is_some ? ", GPU " + number_ranges(row.cards) : "");
}

}  // namespace

std::string results_table(const CheckReport& report, const Style& style) {
  const Scopes scopes(report);
  std::vector<std::vector<std::string>> table{{"GPU", "ROCm", "Verdict", ""}};
  if (scopes.is_fleet()) table[0].insert(table[0].begin(), "Machines");
  for (const TableRow& row : table_rows(report)) {
    std::vector<std::string> cells{printable(cards_label(report, row)), printable(releases_of(row.results)),
                                   style.of(row.verdict, to_string(row.verdict)), printable(row.notes)};
    if (scopes.is_fleet()) cells.insert(cells.begin(), printable(scopes.machines(row.machines)));
    table.push_back(std::move(cells));
  }
  if (const std::set<size_t> idle = scopes.machines_without_results(); scopes.is_fleet() && !idle.empty())
    table.push_back(
        {printable(scopes.machines(idle)), "none that HIP can use", "", style.of(Verdict::Fail, "fail"), ""});
  return headed_table(std::move(table), style);
}

}  // namespace gfxcheck
