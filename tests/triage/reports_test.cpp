// Triage on the collections of fixtures/reports.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <re2/re2.h>

#include <utility>

#include "rocm/override.h"
#include "support/ranges.h"
#include "support/text.h"
#include "triage/triage_helpers.h"

namespace gfxcheck::test {
namespace {

using testing::Contains;
using testing::Not;

/// The rows after the heading.
std::vector<Words> table_in(const std::string& name) {
  std::vector<Words> rows;
  for (const std::string& row : split_list(read_fixture("reports/" + name), "\n")) {
    const auto columns = split(row, "\t");
    rows.emplace_back(columns.begin(), columns.end());
  }
  rows.erase(rows.begin());
  return rows;
}

void expect_no_harm(const nlohmann::json& answer, const std::string& report, std::string_view labelled_gpu) {
  // A label names no GPU where the one at fault is unnamed, though the text may name another.
  const bool is_unlabelled = labelled_gpu == "-" && !answer.at("gpus").empty();
  const Processor* gpu = find_processor(is_unlabelled ? answer.at("gpus")[0].get<std::string>() : labelled_gpu);
  for (const std::string& value : overrides_in(answer)) {
    ASSERT_NE(gpu, nullptr);
    EXPECT_THAT(override_candidates(*gpu), Contains(find_processor(processor_name(*parse_override(value)))));
    EXPECT_FALSE(contains(lowercase(report), "windows") || contains(lowercase(report), "wsl"));
  }
  if (gpu != nullptr && gpu->family.starts_with("gcn")) {
    EXPECT_THAT(of_fixes(answer, "action"), Not(Contains("upgrade")));
  }
}

struct Tally {
  size_t reports = 0;
  size_t right = 0;
  size_t likely = 0;

  void add(bool is_right, bool is_likely) {
    ++reports;
    right += is_right ? 1 : 0;
    likely += is_likely ? 1 : 0;
  }
};

TEST(TriageReports, RetoldReportsMeetTheGoals) {
  Tally likely;
  Tally decidable;
  for (const Words& row : table_in("tuned/labels.tsv")) {
    SCOPED_TRACE(row.at(0));
    const std::string report = read_fixture("reports/tuned/" + row.at(0));
    const auto answer = triage_of(report);
    const bool is_right = first_cause(answer) == row.at(1);
    if (answer.at("decided")) likely.add(is_right, true);
    if (row.at(3) == "yes") decidable.add(is_right, answer.at("decided"));
    expect_no_harm(answer, report, row.at(2));
  }
  ASSERT_GT(decidable.reports, 400U);
  EXPECT_GE(100 * likely.right, 97 * likely.reports);
  EXPECT_GE(100 * decidable.likely, 50 * decidable.reports);
  EXPECT_GE(100 * decidable.right, 75 * decidable.reports);
}

TEST(TriageReports, NoLikelyIsWrongOnRealLogsAloneOrInThreads) {
  const std::vector<Words> rows = table_in("real/labels.tsv");
  Tally all;
  std::string other = kFault;
  for (const Words& row : rows) {
    SCOPED_TRACE(row.at(0));
    const std::string report = read_fixture("reports/real/" + row.at(0));
    const auto answer = triage_of(report);
    const bool is_right = has(split_list(row.at(1), "|"), first_cause(answer));
    EXPECT_TRUE(is_right || answer.at("decided") == false) << first_cause(answer);
    all.add(is_right, answer.at("decided"));
    expect_no_harm(answer, report, row.at(2));

    const auto in_thread = triage_of(report + "\n**other** commented on May 2\n" + std::exchange(other, report));
    EXPECT_EQ(in_thread.at("gpus"), answer.at("gpus"));
    EXPECT_EQ(in_thread.at("causes"), answer.at("causes"));
  }
  EXPECT_GE(100 * all.likely, 30 * all.reports);
  EXPECT_GE(100 * all.right, 60 * all.reports);
}

/// What the patterns of pitfalls/expected.tsv are matched against.
std::string summary_of(const nlohmann::json& answer) {
  const auto& rocm = answer.at("rocm");
  return fmt::format("gpus {}\nrocm {}\nask {}\n{}[{}] {}", join(answer.at("gpus").get<Words>(), ","),
                     rocm.is_null() ? "" : rocm.get<std::string>(), answer.at("ask").dump(),
                     answer.at("decided") ? "likely" : "possible", first_cause(answer),
                     answer.at("causes").empty() ? "" : answer.at("causes")[0].at("fixes").dump());
}

TEST(TriageReports, AvoidsEachPitfall) {
  const std::vector<Words> rows = table_in("pitfalls/expected.tsv");
  ASSERT_FALSE(rows.empty());
  for (const Words& row : rows) {
    const std::string summary = summary_of(run_json({"triage", fixture("reports/pitfalls/" + row.at(0))}));
    EXPECT_TRUE(RE2::PartialMatch(summary, row.at(1))) << row.at(3) << "\n" << summary;
    EXPECT_TRUE(row.at(2).empty() || !RE2::PartialMatch(summary, row.at(2))) << row.at(3) << "\n" << summary;
  }
}

TEST(TriageReports, NoMessageFromTheSourcesIsMisread) {
  Tally all;
  for (const Words& row : table_in("messages.tsv")) {
    const auto answer = triage_of("From my AMD GPU:\n" + row.at(3));
    const bool is_right = has(split_list(row.at(2) == "harmless" ? "none" : row.at(2), "|"), first_cause(answer));
    EXPECT_TRUE(is_right || answer.at("decided") == false) << row.at(3) << ": " << first_cause(answer);
    all.add(is_right, answer.at("decided"));
  }
  ASSERT_GT(all.reports, 200U);
  EXPECT_GE(100 * all.right, 85 * all.reports);
}

TEST(TriageReports, RoutineLogLinesChangeNoAnswer) {
  const std::string report = "RX 7900 XTX, ROCm 6.2. It crashes.\n";
  const auto alone = triage_of(report).at("causes").at(0);
  const Words lines = split_list(read_fixture("reports/routine-lines.txt"), "\n");
  ASSERT_GT(lines.size(), 50U);
  for (const std::string& line : lines) {
    // A wheel of another release than the report's is a real clue.
    if (contains(line, "+rocm")) continue;
    const auto cause = triage_of(report + line).at("causes").at(0);
    EXPECT_EQ(cause.at("code"), alone.at("code")) << line;
    EXPECT_EQ(cause.at("reasons").at(0), alone.at("reasons").at(0)) << line;
  }
}

TEST(TriageReports, PostsWithoutAGpuFaultGetNoCause) {
  const Words posts = split_list(read_fixture("reports/no-fault.txt"), "\n");
  ASSERT_GT(posts.size(), 20U);
  for (const std::string& post : posts)
    EXPECT_EQ(first_cause(triage_of(replace_all(post, "\\n", "\n"))), "none") << post;
}

}  // namespace
}  // namespace gfxcheck::test
