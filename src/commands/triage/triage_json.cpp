#include "commands/triage/triage_report.h"
#include "findings/catalogue.h"
#include "output/json.h"

namespace gfxcheck {
namespace {

Json cause_json(const triage::RankedCause& cause) {
  Json evidence = Json::array();
  for (const triage::Evidence& line : cause.evidence) evidence.push_back({{"line", line.line}, {"text", line.text}});
  return {{"code", to_string(cause.code)},
          {"confirmed", cause.confirmed},
          {"reasons", cause.reasons},
          {"evidence", std::move(evidence)},
          {"fixes", fixes_json(cause.fixes)}};
}

}  // namespace

std::string triage_json(const triage::Ranking& ranking) {
  Json document = new_document();
  document["gpus"] = Json::array();
  for (const TargetId& gpu : ranking.gpus) document["gpus"].push_back(to_string(gpu));
  document["rocm"] = ranking.rocm.empty() ? Json() : Json(ranking.rocm);
  document["decided"] = ranking.decided;
  document["causes"] = Json::array();
  for (const triage::RankedCause& cause : ranking.causes) document["causes"].push_back(cause_json(cause));
  document["ask"] = Json::array();
  if (ranking.ask) document["ask"].push_back(ranking.ask->command);
  document["notes"] = ranking.notes;
  if (!ranking.steps.empty()) document["steps"] = ranking.steps;
  return document_text(document);
}

}  // namespace gfxcheck
