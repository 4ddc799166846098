#include "commands/check/check_cases.h"

#include <algorithm>
#include <map>

namespace gfxcheck {
namespace {

class CaseSet {
 public:
  CaseSet(const CheckReport& report, const Result* result, std::span<const ShownPath> files)
      : report_(report), result_(result) {
    for (const ShownPath& file : files) cases_.try_emplace(file);
  }

  void add(std::span<const Finding> findings) {
    for (const Finding& finding : findings) {
      for (const ShownPath& path : finding.paths) attach(cases_[holder_of(path)], finding);
    }
    for (const Finding& finding : findings) {
      if (!finding.paths.empty()) continue;
      // No file loads on a GPU that the release doesn't know.
      const bool stops_all = state_of(report_, finding) > CheckCase::State::Warning;
      cases_.try_emplace(ShownPath());
      for (auto& [path, each] : cases_) {
        if (path.text().empty() || stops_all) attach(each, finding);
      }
    }
  }

  /// A file that lacks a needed library fails on every GPU.
  void add_to_known_files(std::span<const Finding> findings) {
    for (const Finding& finding : findings) {
      for (const ShownPath& path : finding.paths) {
        if (const auto found = cases_.find(holder_of(path)); found != cases_.end()) attach(found->second, finding);
      }
    }
  }

  std::vector<CheckCase> finish() {
    std::vector<CheckCase> cases;
    if (cases_.empty() && result_ != nullptr) cases_.try_emplace(ShownPath());
    cases.reserve(cases_.size());
    for (auto& [path, each] : cases_) cases.push_back({result_, path, std::move(each.findings), each.state});
    return cases;
  }

 private:
  /// A member of a static archive counts as the archive.
  ShownPath holder_of(const ShownPath& path) const {
    const bool in_library = path.is_member() && path.archive().name().ends_with(".a");
    return in_library && !cases_.contains(path) ? path.archive() : path;
  }

  void attach(CheckCase& each, const Finding& finding) const {
    if (each.findings.empty() || each.findings.back() != &finding) each.findings.push_back(&finding);
    each.state = std::max(each.state, state_of(report_, finding));
  }

  const CheckReport& report_;
  const Result* result_;
  std::map<ShownPath, CheckCase> cases_;
};

}  // namespace

CheckCase::State state_of(const CheckReport& report, const Finding& finding) {
  using enum CheckCase::State;
  const Verdict verdict = verdict_in(report, finding);
  if (verdict != Verdict::Pass) return verdict == Verdict::Fail ? Fail : Unknown;
  if (finding.exemption) return Exempt;
  return finding.severity == Severity::Warning ? Warning : Pass;
}

void for_each_case_set(const CheckReport& report, const std::function<void(const std::vector<CheckCase>&)>& take) {
  CaseSet general(report, nullptr, report.survey ? std::span(report.files) : std::span<const ShownPath>());
  general.add(report.findings);
  if (const std::vector<CheckCase> cases = general.finish(); !cases.empty()) take(cases);
  for (const Result& result : report.results) {
    CaseSet set(report, &result, result.files);
    set.add(result.findings);
    set.add_to_known_files(report.findings);
    take(set.finish());
  }
}

}  // namespace gfxcheck
