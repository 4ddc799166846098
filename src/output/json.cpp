#include "output/json.h"

#include "findings/catalogue.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

Json finding_json(const Finding& finding) {
  Json json{{"code", to_string(finding.code)},
            {"severity", to_string(finding.severity)},
            {"path", finding.paths.empty() ? "" : finding.paths.front().text()},
            {"paths", texts_of(finding.paths)},
            {"message", finding.message}};
  if (finding.offset) json["offset"] = *finding.offset;
  json["details"] = Json::array();
  for (const Detail& detail : finding.details)
    json["details"].push_back({{"label", detail.label}, {"text", detail.text}});
  if (!finding.kernels.empty()) json["kernels"] = finding.kernels;
  if (finding.symptom) json["symptom"] = symptom_json(*finding.symptom);
  json["fixes"] = fixes_json(finding.fixes);
  if (!finding.lost_part.empty()) json["lost_part"] = finding.lost_part;
  if (finding.exemption) json["exemption"] = *finding.exemption;
  return json;
}

}  // namespace

Json new_document() { return {{"schema", 1}}; }

std::string document_text(const Json& document) {
  // ASCII only, so that no byte of an input can act on the terminal that shows it.
  std::string text = document.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
  // The library has no way to name more characters to escape. These marks begin a CI runner's commands.
  if (!contains(text, "##")) return text;
  return replace_all(replace_all(text, "##[", "##\\u005b"), "##vso[", "##vso\\u005b");
}

Json symptom_json(const Symptom& symptom) {
  Json json{{"stage", to_string(symptom.stage)}};
  if (symptom.crash) json["crash"] = true;
  if (symptom.hip_error != 0) json["hip_error"] = symptom.hip_error;
  if (symptom.seen) json["seen"] = true;
  json["text"] = symptom.text;
  return json;
}

Json fixes_json(const std::vector<Fix>& fixes) {
  Json list = Json::array();
  for (const Fix& fix : fixes) {
    Json json{{"action", to_string(fix.action)}, {"text", fix.text}};
    if (!fix.value.empty()) json["value"] = fix.value;
    if (fix.risk) json["risk"] = *fix.risk == OverrideRisk::Safe ? "safe" : "risky";
    list.push_back(std::move(json));
  }
  return list;
}

Json findings_json(const std::vector<Finding>& findings) {
  Json list = Json::array();
  for (const Finding& finding : findings) list.push_back(finding_json(finding));
  return list;
}

}  // namespace gfxcheck
