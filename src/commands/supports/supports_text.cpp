// The answer of `supports` for people: on a terminal, and as Markdown for release notes.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "commands/check/check_summary.h"
#include "commands/supports/supports.h"
#include "output/markdown_page.h"
#include "output/short_paths.h"
#include "rocm/override.h"
#include "rocm/product.h"
#include "rocm/release_ranges.h"
#include "support/printable.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

using Rows = std::vector<std::vector<std::string>>;

/// How one format writes the cells.
struct CellWriter {
  /// Makes text from an input safe.
  std::string (*quote)(std::string_view);
  Style style;

  std::string status(SupportStatus status, const std::string& words) const {
    if (status == SupportStatus::Works) return style.of(Verdict::Pass, words);
    return style.of(status == SupportStatus::No ? Verdict::Fail : Verdict::Unknown, words);
  }
};

/// Only those that decide the status: where a GPU has no code, an optional part that it lacks too is no news.
std::string limits_cell(const SupportRow& row, const CellWriter& writer) {
  constexpr size_t kMostNames = 4;
  std::set<std::string_view> seen;
  std::vector<std::string> names;
  for (const SupportLimit& limit : row.limits) {
    const bool decides = limit.status == row.status || writer.style.verbose;
    if (decides && seen.insert(limit.name).second) names.push_back(writer.quote(limit.name));
  }
  return join_some(names, writer.style.verbose ? names.size() : kMostNames);
}

/// Debian's build of a release that is in the list anyway needs no mention, since the notes name it.
std::string releases_cell(const SupportTable& table, std::vector<std::string> releases) {
  const std::string& own = table.own_release;
  if (own.ends_with("-debian") && has(releases, own.substr(0, own.find('-')))) std::erase(releases, own);
  return release_ranges(releases);
}

Rows gpu_table(const SupportTable& table, const CellWriter& writer) {
  Rows rows{{"GPU", "Products", "ROCm", "Status", "Limited by"}};
  for (const SupportRow& row : table.rows) {
    const std::string words = row.status == SupportStatus::Override ? "with override " + row.override_value
                                                                    : std::string(to_string(row.status));
    rows.push_back({printable(short_name(row.gpu)), std::string(product_series(row.gpu.processor)),
                    releases_cell(table, row.releases), writer.status(row.status, words), limits_cell(row, writer)});
  }
  return rows;
}

/// Packages by GPU, in as many tables as it takes to keep each readable.
std::vector<Rows> package_tables(const SupportTable& table, size_t most_gpus, const CellWriter& writer) {
  std::vector<Rows> tables;
  for (std::span rest = table.rows; !rest.empty() && !table.packages.empty();) {
    const std::span some = rest.first(std::min(rest.size(), most_gpus));
    rest = rest.subspan(some.size());
    Rows& rows = tables.emplace_back(Rows{{"Package"}});
    for (const SupportRow& row : some) rows[0].push_back(printable(short_name(row.gpu)));
    for (const std::string& package : table.packages) {
      auto& cells = rows.emplace_back(1, package.empty() ? "(no package)" : writer.quote(package));
      for (const SupportRow& row : some) {
        const SupportStatus status = status_of_package(row, package);
        cells.push_back(writer.status(status, std::string(to_string(status))));
      }
    }
  }
  return tables;
}

size_t gpus_that_fit(const SupportTable& table, size_t width) {
  constexpr size_t kUsualWidth = 120;
  constexpr size_t kColumn = 10;
  size_t names = std::string_view("(no package)").size();
  for (const std::string& package : table.packages) names = std::max(names, package.size());
  const size_t room = width == 0 ? kUsualWidth : width;
  return std::max<size_t>((room - std::min(room, names)) / kColumn, 1);
}

/// What a reader of the table needs to know, in words that are safe in either format.
std::vector<std::string> table_notes(const SupportTable& table) {
  const auto has_status = [&](SupportStatus status) {
    return std::ranges::count(table.rows, status, &SupportRow::status) > 0;
  };
  std::vector<std::string> notes;
  if (has_status(SupportStatus::Partly)) notes.emplace_back("partly: it works without the parts that are named.");
  if (has_status(SupportStatus::Override)) {
    notes.push_back(fmt::format("with override: it works with {} set to that value, which is safe on that GPU.",
                                kOverrideVariable));
  }
  if (has_status(SupportStatus::Unknown)) notes.emplace_back("unknown: what is named could not be checked.");
  if (!table.own_release.empty())
    notes.push_back(fmt::format("The status is that with ROCm {}, which comes with the files.", table.own_release));
  return notes;
}

std::vector<ShownFinding> findings_to_show(const SupportTable& table, bool verbose) {
  const ShortPaths paths(verbose ? std::vector<std::string>() : table.inputs);
  std::vector<ShownFinding> shown;
  for (const Finding& finding : table.findings) paths.apply_to(shown.emplace_back(shown_finding(finding, verbose)));
  return shown;
}

}  // namespace

std::string supports_text(const SupportTable& table, bool by_package, const Style& style) {
  const CellWriter writer{printable, style};
  std::vector<std::string> parts;
  if (!table.rows.empty()) parts.push_back(headed_table(gpu_table(table, writer), style));
  if (by_package) {
    for (Rows& rows : package_tables(table, gpus_that_fit(table, style.width), writer))
      parts.push_back(headed_table(std::move(rows), style));
  }
  for (const ShownFinding& finding : findings_to_show(table, style.verbose))
    parts.push_back(finding_text(finding, style));

  std::vector<std::string> notes = table_notes(table);
  if (!table.unchecked_libraries.empty()) notes.push_back(unchecked_clause(table.unchecked_libraries));
  if (const auto* row = find_where(table.rows, [](const SupportRow& each) { return !each.limits.empty(); }))
    notes.push_back(
        fmt::format("For the cause and the fix, check one GPU: gfxcheck --gpu {} ...", short_name(row->gpu)));
  std::string footer;
  for (const std::string& note : notes) footer += hanging_line("", note, style);
  footer += settings_line(table.config);
  if (!footer.empty()) parts.push_back(footer);
  return join(parts, "\n");
}

std::string supports_markdown(const SupportTable& table, bool by_package) {
  constexpr size_t kMostGpus = 12;
  const CellWriter writer{markdown_short_cell};
  std::string text = "### Supported GPUs\n" + markdown_table(gpu_table(table, writer));
  if (by_package) {
    for (const Rows& rows : package_tables(table, kMostGpus, writer)) text += markdown_table(rows);
  }
  for (const std::string& note : table_notes(table)) text += "\n" + note + "\n";
  return text + markdown_list_line("Needed but not checked", table.unchecked_libraries) +
         markdown_findings(findings_to_show(table, false));
}

}  // namespace gfxcheck
