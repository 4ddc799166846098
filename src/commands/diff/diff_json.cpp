#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "codeobject/demangle.h"
#include "commands/diff/diff_report.h"
#include "output/json.h"

namespace gfxcheck {
namespace {

Json gpu_change_json(const GpuChange& change) {
  constexpr std::array kKinds{"same", "releases-gained", "gained", "part-lost", "releases-lost", "lost"};
  return {{"gpu", short_name(change.gpu)},
          {"change", kKinds.at(static_cast<size_t>(change.kind))},
          {"old_rocm", change.old_releases},
          {"new_rocm", change.new_releases},
          {"lost_rocm", change.lost_releases}};
}

Json target_json(const TargetChange& change) {
  Json json{{"target", to_string(change.target)}, {"old_size", change.old_size}, {"new_size", change.new_size}};
  Json& kernels = json["kernels_gone"] = Json::array();
  for (const std::string& name : change.kernels_gone) kernels.push_back(demangle(name));
  return json;
}

std::vector<Finding> all_findings(const DiffReport& report) {
  std::vector<Finding> findings = report.findings;
  for (const Result& loss : report.losses) {
    const Detail judged_for{"judged for", fmt::format("ROCm {} on {}", loss.rocm.release.name, loss.gpu_name())};
    for (const Finding& finding : loss.findings) {
      std::vector<Detail>& details = findings.emplace_back(finding).details;
      details.insert(details.begin(), judged_for);
    }
  }
  std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
  return findings;
}

}  // namespace

std::string diff_json(const DiffReport& report) {
  Json document = new_document();
  document["verdict"] = to_string(report.verdict);
  document["old"] = report.old_path;
  document["new"] = report.new_path;
  document["findings"] = findings_json(all_findings(report));
  document["files_gone"] = report.files_gone;
  document["gpus"] = Json::array();
  for (const GpuChange& change : report.gpus) document["gpus"].push_back(gpu_change_json(change));
  document["targets"] = Json::array();
  for (const TargetChange& change : report.targets) document["targets"].push_back(target_json(change));
  if (!report.config.empty()) document["config"] = report.config;
  return document_text(document);
}

}  // namespace gfxcheck
