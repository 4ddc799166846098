#include "commands/check/check_json.h"

#include "commands/check/check_report.h"

namespace gfxcheck {
namespace {

Json probe_json(const ProbeResult& probe) {
  Json json{{"virtual", probe.is_virtual}, {"verdict", to_string(probe.verdict)}};
  if (probe.symptom) json["symptom"] = symptom_json(*probe.symptom);
  json["library"] = probe.library;
  json["units"] = probe.units;
  json["units_failed"] = probe.units_failed;
  json["log"] = probe.log;
  return json;
}

Json result_json(const CheckReport& report, const Result& result) {
  Json json{{"gpu", result.gpu_name()}, {"reported_target", to_string(result.gpu.reported)}};
  if (!result.gpu.physical.name.empty()) json["gpu_name"] = result.gpu.physical.name;
  if (const auto& sources = report.machines[result.machine].sources; !sources.empty()) json["machines"] = sources;
  json["rocm"] = result.rocm.release.name;
  json["rocm_reason"] = result.rocm.reason;
  const Basis basis = result.rocm.release.basis;
  // The released schema allows this key three values only.
  json["rocm_basis"] = basis_key(basis == Basis::Measured || basis == Basis::Assumed ? basis : Basis::Source);
  json["rocm_basis_detail"] = basis_key(basis);
  json["verdict"] = to_string(result.verdict);
  json["findings"] = findings_json(result.findings);
  if (result.probe) json["probe"] = probe_json(*result.probe);
  return json;
}

}  // namespace

Json check_document(const CheckReport& report) {
  Json document = new_document();
  document["verdict"] = to_string(report.verdict);
  document["findings"] = findings_json(report.findings);
  document["results"] = Json::array();
  for (const Result& result : report.results) document["results"].push_back(result_json(report, result));
  if (report.survey) {
    document["runs_on"] = Json::array();
    for (const SurveyRow& row : *report.survey) {
      document["runs_on"].push_back(
          {{"gpu", short_name(row.gpu)}, {"oldest_rocm", row.releases.front()}, {"rocm", row.releases}});
    }
  }
  document["unchecked_libraries"] = report.unchecked_libraries;
  return document;
}

std::string check_json(const CheckReport& report, const std::string& config) {
  Json document = check_document(report);
  if (!config.empty()) document["config"] = config;
  return document_text(document);
}

}  // namespace gfxcheck
